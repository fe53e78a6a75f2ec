-- Scenes, other scripts and the editor see each field. 1 is a whole number, and 1.0 a real one.
component("NewName", { value = 1.0 })
