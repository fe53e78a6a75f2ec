---@meta
-- Vitrine's functions and this game's types, for completion. It is written anew when they change.

---@class Vec2
---@field x number
---@field y number
---@operator add(Vec2): Vec2
---@operator sub(Vec2): Vec2
---@operator mul(Vec2|number): Vec2
---@operator div(Vec2|number): Vec2
---@operator unm: Vec2
---@field length fun(self: Vec2): number
---@field normalized fun(self: Vec2): Vec2
---@field dot fun(self: Vec2, other: Vec2): number
---@field distance fun(self: Vec2, other: Vec2): number
---@field lerp fun(self: Vec2, other: Vec2, share: number): Vec2

---@class Vec3
---@field x number
---@field y number
---@field z number
---@operator add(Vec3|Vec2): Vec3
---@operator sub(Vec3|Vec2): Vec3
---@operator mul(Vec3|number): Vec3
---@operator div(Vec3|number): Vec3
---@operator unm: Vec3
---@field length fun(self: Vec3): number
---@field normalized fun(self: Vec3): Vec3
---@field dot fun(self: Vec3, other: Vec3): number
---@field cross fun(self: Vec3, other: Vec3): Vec3
---@field distance fun(self: Vec3, other: Vec3): number
---@field lerp fun(self: Vec3, other: Vec3, share: number): Vec3

---@class Color
---@field r number
---@field g number
---@field b number
---@field a number

---@type fun(x?: number|Vec3, y?: number): Vec2
vec2 = nil
---@type fun(x?: number|Vec2|Vec3, y?: number, z?: number): Vec3
vec3 = nil
---@type fun(r?: number|string, g?: number, b?: number, a?: number): Color
color = nil

---@class Entity: EntityComponents
---@field name string
---@field parent Entity?
---@field alive fun(self: Entity): boolean
---@field destroy fun(self: Entity)
---@field has fun(self: Entity, ...: ComponentName): boolean
---@field clone fun(self: Entity): Entity
---@field disable fun(self: Entity)
---@field enable fun(self: Entity)
---@field children fun(self: Entity): Entity[]
---@field find fun(self: Entity, path: string): Entity?
---@field components fun(self: Entity): string[]
---@field relate fun(self: Entity, relation: RelationName, target: Entity, values?: table)
---@field unrelate fun(self: Entity, relation: RelationName, target?: Entity)
---@field related fun(self: Entity, relation: RelationName, target?: Entity): boolean
---@field relation fun(self: Entity, relation: RelationName, target?: Entity): any
---@field target fun(self: Entity, relation: RelationName): Entity?
---@field targets fun(self: Entity, relation: RelationName): Entity[]
---@field sources fun(self: Entity, relation: RelationName): Entity[]
---@field world_position fun(self: Entity): Vec3
---@field forward fun(self: Entity): Vec3
---@field right fun(self: Entity): Vec3
---@field up fun(self: Entity): Vec3
---@field look_at fun(self: Entity, point: Vec3)
---@field teleport fun(self: Entity, position: Vec3)

---@type Entity
no_entity = nil

---@class FieldHints
---@field min? number
---@field max? number
---@field unit? string
---@field tooltip? string
---@field hidden? boolean
---@field read_only? boolean Designers cannot edit it; scripts can.
---@field renamed_from? string

---@class QueryOptions
---@field [integer] ComponentName|string
---@field with? string|string[]
---@field without? string|string[]

---@class SystemOptions: QueryOptions
---@field added? string|string[]
---@field changed? string|string[]
---@field removed? string|string[]
---@field event? EventName
---@field phase? "startup"|"pre_update"|"fixed_update"|"update"|"post_update"|string
---@field before? string|string[]
---@field after? string|string[]
---@field when? fun(): boolean
---@field parents_first? boolean
---@field may_match_nothing? boolean
---@field hears_restores? boolean

---@type fun(name: string, defaults?: table, options?: { sparse?: boolean, saved?: boolean, rolled_back?: boolean }): string
component = nil
---@type fun(name: string, defaults: table, options?: { saved?: boolean, rolled_back?: boolean }): string
resource = nil
---@type fun(name: string, defaults?: table, options?: { exclusive?: boolean, symmetric?: boolean, acyclic?: boolean, dies_with_target?: boolean }): string
relation = nil
---@type fun(name: string, defaults?: table): string
event = nil
---@type fun(default: any, hints: FieldHints): any
field = nil
---@type fun(example: any): any
list = nil
---@type fun(...: string): any
choice = nil
---@type fun(name: string, components: table): string
prefab = nil

---@param name string
---@param options SystemOptions
---@param body fun(entity: Entity|any, ...: any)
---@overload fun(name: string, body: fun(dt: number))
function system(name, options, body) end

---@type fun(component: ComponentName, observer: fun(entity: Entity, value: any))
on_add = nil
---@type fun(component: ComponentName, observer: fun(entity: Entity, value: any))
on_set = nil
---@type fun(component: ComponentName, observer: fun(entity: Entity, value: any))
on_remove = nil

---@type fun(prefab_or_components?: string|table, overrides?: table): Entity
spawn = nil
---@type fun(path: string): Entity?
find = nil
---@type fun(entity: Entity?): boolean
alive = nil
---Whether observers are hearing what a rewind or a load has changed.
---@type fun(): boolean
restoring = nil
---@type fun(...: ComponentName|QueryOptions): fun(): Entity, ...
query = nil
---@type fun(...: ComponentName|QueryOptions): integer
count = nil
---@type fun(event: EventName, values?: table)
send = nil

---@generic T
---@param value T
---@return T
function copy(value) end

---@type Resources
resources = nil
---@type { delta: number, elapsed: number, frame: integer }
time = nil
---@type { info: fun(...), warning: fun(...), error: fun(...) }
log = nil
---@type fun(value: number, low: number, high: number): number
math.clamp = nil
---@type fun(from: number, to: number, share: number): number
math.lerp = nil

---@class RandomFunctions
---@field value fun(): number
---@field range fun(low: number, high: number): number
---@field integer fun(low: integer, high: integer): integer
---@field chance fun(probability: number): boolean
---@field pick fun(items: any[]): any
---@field in_circle fun(): Vec2
---@field on_circle fun(): Vec2
---@field in_sphere fun(): Vec3
---@field on_sphere fun(): Vec3
random = {}

---@class InputFunctions
---@field held fun(name: string): boolean
---@field pressed fun(name: string): boolean
---@field released fun(name: string): boolean
---@field value fun(name: string): number
---@field vector fun(x: string, y: string): Vec2
---@field mouse fun(): Vec2
---@field mouse_motion fun(): Vec2
---@field wheel fun(): number
---@field text fun(): string
---@field pressed_control fun(): string?
---@field bind fun(action: string, bindings: string|string[])
input = {}

---@class SoundFunctions
---@field play fun(clip: string, options?: { volume?: number, pitch?: number, position?: Vec3, range?: number })
sound = {}

---@class AppFunctions
---@field quit fun()
---@field load_scene fun(path: string)
---@field pause fun(paused?: boolean)
app = {}

---@class StoreFunctions
---@field get fun(key: string, default?: any): any
---@field set fun(key: string, value: any): boolean
store = {}

---@class SpatialOptions
---@field with? string|string[]
---@field without? string|string[]
---@field layers? integer
---@field except? Entity
---@field triggers? boolean
---@field max_distance? number

---@alias Hit { entity: Entity, distance: number, point: Vec3, normal: Vec3 }

---@class SpatialFunctions
---@field within fun(center: Vec3, radius: number, options?: SpatialOptions): Entity[]
---@field in_box fun(min: Vec3, max: Vec3, options?: SpatialOptions): Entity[]
---@field nearest fun(point: Vec3, options?: SpatialOptions): Hit?
---@field nearest_n fun(count: integer, point: Vec3, options?: SpatialOptions): Hit[]
---@field cast fun(origin: Vec3, direction: Vec3, options?: SpatialOptions): Hit?
---@field cast_all fun(origin: Vec3, direction: Vec3, options?: SpatialOptions): Hit[]
---@field refresh fun()
spatial = {}

---@class ViewFunctions
---@field ray fun(pixel: Vec2): Vec3, Vec3
---@field to_world fun(pixel: Vec2, normal?: Vec3, point?: Vec3): Vec3?
---@field to_screen fun(point: Vec3): Vec2?
---@field pick fun(pixel: Vec2): Hit?
view = {}

---@class DrawFunctions
---@field line fun(from: Vec3, to: Vec3, color?: Color, seconds?: number)
---@field arrow fun(from: Vec3, to: Vec3, color?: Color, seconds?: number)
---@field rectangle fun(center: Vec3, size: Vec2, color?: Color, seconds?: number)
---@field circle fun(center: Vec3, radius: number, color?: Color, seconds?: number)
---@field box fun(center: Vec3, size: Vec3, color?: Color, seconds?: number)
---@field sphere fun(center: Vec3, radius: number, color?: Color, seconds?: number)
---@field text fun(at: Vec3, text: string, color?: Color, seconds?: number)
draw = {}
