#include <assimp/DefaultIOSystem.h>
#include <assimp/GltfMaterial.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cctype>
#include <cmath>
#include <map>

#include "base/file_names.hpp"
#include "base/text/text.hpp"
#include "engine/assets/asset_file.hpp"
#include "engine/assets/built_in.hpp"
#include "engine/assets/decoders.hpp"
#include "engine/assets/image_file.hpp"

namespace vitrine::assets {

namespace {

class FileInMemory : public Assimp::MemoryIOStream {
 public:
  explicit FileInMemory(detail::Buffer file)
      : MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file.bytes.data()), file.bytes.size()),
        file_(std::move(file)) {}

 private:
  detail::Buffer file_;
};

class NotingFiles : public Assimp::IOSystem {
 public:
  explicit NotingFiles(ModelNotes& notes) : notes_(notes) {}

  bool Exists(const char* path) const override { return usual_.Exists(path); }
  [[nodiscard]] char getOsSeparator() const override { return usual_.getOsSeparator(); }
  bool ComparePaths(const char* one, const char* other) const override {
    return usual_.ComparePaths(one, other);
  }
  void Close(Assimp::IOStream* file) override { usual_.Close(file); }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    notes_.files.emplace_back(path);
    Result<detail::Buffer> file = read_asset_file(path);
    if (!file) return nullptr;
    // Assimp would drop the line that a byte-order mark stands in.
    const std::string_view text(reinterpret_cast<const char*>(file->bytes.data()),
                                file->bytes.size());
    if (text.starts_with("\xEF\xBB\xBF") && !detail::has_ending(notes_.files.back(), ".bin")) {
      file->bytes = file->bytes.subspan(3);
    }
    return new FileInMemory(std::move(*file));
  }

 private:
  Assimp::DefaultIOSystem usual_;  // Assimp 6 lets nothing derive from it.
  ModelNotes& notes_;
};

// glTF names files as URIs do: "red%20brick.png".
std::string without_escapes(const std::string& uri) {
  std::string path;
  const auto is_digit = [&](std::size_t at) {
    return at < uri.size() && std::isxdigit(static_cast<unsigned char>(uri[at])) != 0;
  };
  for (std::size_t at = 0; at < uri.size(); ++at) {
    if (uri[at] == '%' && is_digit(at + 1) && is_digit(at + 2)) {
      path += static_cast<char>(std::stoi(uri.substr(at + 1, 2), nullptr, 16));
      at += 2;
    } else {
      path += uri[at];
    }
  }
  return path;
}

class ModelConverter {
 public:
  ModelConverter(const aiScene& scene, const std::string& path, bool gltf, ModelNotes& notes)
      : scene_(scene),
        folder_(path.substr(0, path.find_last_of("/\\") + 1)),
        gltf_(gltf),
        notes_(notes) {}

  Result<Model> convert() {
    for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      if ((mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0) continue;
      if (!add_mesh(*mesh)) return Error{"a vertex lies at infinity, or is not a number"};
    }
    if (model_.indices.empty()) return Error{"it has no triangles"};
    measure(model_);
    return std::move(model_);
  }

 private:
  bool add_mesh(const aiMesh& mesh) {
    const auto first = static_cast<std::uint32_t>(model_.vertices.size());
    const auto byte = [](float part) {
      return static_cast<std::uint8_t>(part > 0 ? std::lround(std::min(part, 1.0F) * 255) : 0);
    };
    for (unsigned at = 0; at < mesh.mNumVertices; ++at) {
      const aiVector3D position = mesh.mVertices[at];
      if (!std::isfinite(position.x + position.y + position.z)) return false;
      const aiVector3D normal = mesh.HasNormals() ? mesh.mNormals[at] : aiVector3D(0, 1, 0);
      Vertex vertex{{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}};
      if (mesh.HasTextureCoords(0)) {
        vertex.uv = {mesh.mTextureCoords[0][at].x, 1 - mesh.mTextureCoords[0][at].y};
      }
      if (mesh.HasVertexColors(0)) {
        const aiColor4D color = mesh.mColors[0][at];
        vertex.color = {byte(color.r), byte(color.g), byte(color.b), byte(color.a)};
      }
      model_.vertices.push_back(vertex);
    }
    ModelPart part = part_of(*scene_.mMaterials[mesh.mMaterialIndex]);
    part.first_index = static_cast<std::uint32_t>(model_.indices.size());
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const unsigned corner : std::span(face.mIndices, 3))
        model_.indices.push_back(first + corner);
    }
    part.index_count = static_cast<std::uint32_t>(model_.indices.size()) - part.first_index;
    model_.parts.push_back(std::move(part));
    return true;
  }

  ModelPart part_of(const aiMaterial& material) {
    ModelPart part;
    aiColor4D color(1, 1, 1, 1);
    aiColor3D emissive(0, 0, 0);
    aiString text;
    int double_sided = 0;
    material.Get(AI_MATKEY_TWOSIDED, double_sided);
    part.double_sided = double_sided != 0;
    // The factor would light the whole part, where the texture lights only some of it.
    if (material.GetTextureCount(aiTextureType_EMISSIVE) == 0) {
      material.Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
    }
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &text) == AI_SUCCESS) {
      part.texture = texture(text.C_Str());
    }
    if (gltf_) {
      material.Get(AI_MATKEY_BASE_COLOR, color);
      // With a texture, the factors only scale it, and are usually 1.
      if (material.GetTexture(AI_MATKEY_GLTF_PBRMETALLICROUGHNESS_METALLICROUGHNESS_TEXTURE,
                              &text) != AI_SUCCESS) {
        material.Get(AI_MATKEY_METALLIC_FACTOR, part.metallic);
        material.Get(AI_MATKEY_ROUGHNESS_FACTOR, part.roughness);
      }
      part.transparent = material.Get(AI_MATKEY_GLTF_ALPHAMODE, text) == AI_SUCCESS &&
                         std::string_view(text.C_Str()) != "OPAQUE";
      if (!part.transparent) color.a = 1;
    } else {
      // Assimp's stand-in for a missing material is grey, which would dim the entity's own colour.
      if (std::string_view(material.GetName().C_Str()) != AI_DEFAULT_MATERIAL_NAME) {
        material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
        material.Get(AI_MATKEY_OPACITY, color.a);
      }
      part.transparent = color.a < 1 || (part.texture && !part.texture->opaque);
    }
    part.color = {color.r, color.g, color.b, color.a};
    part.emissive = {emissive.r, emissive.g, emissive.b};
    return part;
  }

  std::shared_ptr<const Image> texture(const std::string& name) {
    std::shared_ptr<const Image>& shared = textures_[name];
    if (!shared) {
      Result<Image> image = read_texture(name);
      if (!image) notes_.warnings.push_back("a texture is not shown: " + image.error().message);
      shared = std::make_shared<const Image>(image ? std::move(*image) : broken_image());
    }
    return shared;
  }

  Result<Image> read_texture(std::string name) {
    if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str())) {
      // For a compressed one, the width is its size in bytes.
      return decode_image({reinterpret_cast<const std::byte*>(embedded->pcData), embedded->mWidth});
    }
    if (gltf_) name = without_escapes(name);
    std::replace(name.begin(), name.end(), '\\', '/');
    notes_.files.push_back(name.starts_with('/') ? name : folder_ + name);
    return read_image(notes_.files.back());
  }

  const aiScene& scene_;
  std::string folder_;
  bool gltf_;
  ModelNotes& notes_;
  Model model_;
  std::map<std::string, std::shared_ptr<const Image>> textures_;
};

}  // namespace

Result<Model> read_model(const std::string& path, ModelNotes& notes) {
  const std::string ending = text::lower_case(path.substr(std::min(path.rfind('.'), path.size())));
  const bool gltf = ending == ".gltf" || ending == ".glb";
  if (!gltf && ending != ".obj") return Error{"a model's name ends in .gltf, .glb or .obj"};

  Assimp::Importer importer;
  importer.SetIOHandler(new NotingFiles(notes));
  importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 45);
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                  aiProcess_SortByPType | aiProcess_GenSmoothNormals |
                                  aiProcess_PreTransformVertices | aiProcess_JoinIdenticalVertices);
  if (scene == nullptr)
    return Error{std::string("the model cannot be read: ") + importer.GetErrorString()};
  return ModelConverter(*scene, path, gltf, notes).convert();
}

}  // namespace vitrine::assets
