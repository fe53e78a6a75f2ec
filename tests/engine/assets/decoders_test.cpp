#include <cstdio>
#include <cstdlib>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "engine/assets/sample_files.hpp"

namespace vitrine::assets {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string orange_jpeg() {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = 2;
  jpeg.image_height = 1;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  JSAMPLE pixels[] = {240, 120, 0, 240, 120, 0};
  JSAMPROW row = pixels;
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  std::free(bytes);
  return file;
}

// One textured triangle, in a node that moves it 10 along x.
std::string glb_file(const std::string& image, const std::string& image_bytes = "") {
  std::string data =
      raw<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0}) + image_bytes + "pad.";
  data.resize((data.size() + 3) / 4 * 4);
  std::string json = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
    "nodes":[{"mesh":0,"translation":[10,0,0]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
    "materials":[{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0.25,0.75],
      "metallicFactor":0.5,"roughnessFactor":0.25,"baseColorTexture":{"index":0}}}],
    "textures":[{"source":0}],"images":[)" +
                     image + R"(],
    "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
                 {"bufferView":1,"componentType":5126,"count":3,"type":"VEC2"}],
    "bufferViews":[{"buffer":0,"byteLength":36},{"buffer":0,"byteOffset":36,"byteLength":24},
      {"buffer":0,"byteOffset":60,"byteLength":)" +
                     std::to_string(image_bytes.size() + 4) + R"(}],
    "buffers":[{"byteLength":)" +
                     std::to_string(data.size()) + "}]}";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks =
      word(json.size()) + "JSON" + json + word(data.size()) + std::string("BIN\0", 4) + data;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

TEST_F(Assets, PngKeepsEveryByteOfItsPixels) {
  const Image written{2, 1, {1, 2, 3, 255, 200, 100, 50, 7}};
  ASSERT_TRUE(write_png(folder.file("é b.png"), written));
  const Image& read = *library.image("é b.png").value;
  EXPECT_EQ(read.width, 2);
  EXPECT_EQ(read.pixels, written.pixels);
  EXPECT_FALSE(read.opaque);
}

TEST_F(Assets, JpegIsToldByItsBytes) {
  folder.write("photo.png", orange_jpeg());
  const Image& read = *library.image("photo.png").value;
  ASSERT_EQ(read.pixels.size(), 8U);
  EXPECT_NEAR(read.pixels[4], 240, 4);
  EXPECT_NEAR(read.pixels[5], 120, 4);
  EXPECT_EQ(read.pixels[7], 255);
}

TEST_F(Assets, SmallImageFileThatClaimsManyPixelsIsRefused) {
  std::string file = orange_jpeg();
  file.replace(file.find("\xFF\xC0") + 5, 4, "\x3F\x01\x3F\x01");
  folder.write("huge.jpg", file);
  EXPECT_THAT(library.image("huge.jpg").problem, HasSubstr("too short to hold its 16129 x 16129"));
}

TEST_F(Assets, WavBecomesFloats) {
  folder.write("a.wav", wav_file({16384, -32768, 0, 8192}, 2));
  const SoundClip& clip = *library.sound("a.wav").value;
  EXPECT_EQ(clip.rate, 22050);
  EXPECT_EQ(clip.channels, 2);
  EXPECT_THAT(clip.samples, ElementsAre(0.5F, -1.0F, 0.0F, 0.25F));
}

TEST_F(Assets, GltfGivesPlacedVerticesAndItsMaterial) {
  write_pixel("red brick.png", {200, 10, 20, 255});
  folder.write("beside.glb", glb_file(R"({"uri":"red%20brick.png"})"));
  folder.write("within.GLB", glb_file(R"({"bufferView":2,"mimeType":"image/png"})",
                                      test::read_file(folder.file("red brick.png"))));
  for (const char* name : {"beside.glb", "within.GLB"}) {
    const Model& model = *library.model(name).value;
    ASSERT_THAT(failures, IsEmpty());
    EXPECT_THAT(model.min, ElementsAre(10, 0, 0));
    EXPECT_THAT(model.max, ElementsAre(11, 1, 0));
    EXPECT_THAT(model.vertices.at(0).normal, ElementsAre(0, 0, 1));
    EXPECT_THAT(model.vertices.at(0).uv, ElementsAre(0, 1));
    const ModelPart& part = model.parts.at(0);
    EXPECT_THAT(part.color, ElementsAre(1, 0.5, 0.25, 0.75));
    EXPECT_EQ(part.metallic, 0.5);
    EXPECT_EQ(part.roughness, 0.25);
    EXPECT_TRUE(part.transparent);
    ASSERT_TRUE(part.texture);
    EXPECT_THAT(part.texture->pixels, ElementsAre(200, 10, 20, 255));
  }
}

TEST_F(Assets, ObjLoadsTheSameHoweverItWasSaved) {
  folder.write("plain.obj", triangle_obj);
  folder.write("windows.obj", "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv\t0 3 0 \r\n\r\nf 1 2 3");
  for (const char* name : {"plain.obj", "windows.obj"}) {
    const Model& model = *library.model(name).value;
    ASSERT_THAT(failures, IsEmpty());
    EXPECT_EQ(model.indices.size(), 3U);
    EXPECT_THAT(model.max, ElementsAre(2, 3, 0));
    EXPECT_THAT(model.parts.at(0).color, ElementsAre(1, 1, 1, 1));
  }
}

TEST_F(Assets, ModelWithAMissingTextureStillShows) {
  folder.write("a.mtl", "newmtl wall\nKd 1 0 0\nmap_Kd gone.png\n");
  folder.write("a.obj", std::string("mtllib a.mtl\nusemtl wall\n") + triangle_obj);
  const Asset<Model>& model = library.model("a.obj");
  EXPECT_EQ(model.state, State::ready);
  EXPECT_THAT(model.value->parts.at(0).color, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(failures, Contains(HasSubstr("gone.png")));
}

constexpr const char* dejavu_sans = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

TEST_F(Assets, AFontThatIsFullIsNamedOnce) {
  const std::string file = test::read_file(dejavu_sans);
  if (file.empty()) GTEST_SKIP() << "DejaVu Sans is not installed";
  folder.write("a.ttf", file);
  const Font& font = *library.font("a.ttf").value;
  char32_t character = 0;
  while (failures.empty() && character < 0x3000) static_cast<void>(font.glyph(character++));
  for (int more = 0; more < 100; ++more) static_cast<void>(font.glyph(character++));
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_THAT(failures[0], testing::HasSubstr("a.ttf: the font has reached its limit"));
}

TEST_F(Assets, TrueTypeGlyphIsADistanceField) {
  const std::string file = test::read_file(dejavu_sans);
  if (file.empty()) GTEST_SKIP() << "DejaVu Sans is not installed";
  folder.write("a.ttf", file);
  const Font& font = *library.font("a.ttf").value;
  ASSERT_THAT(failures, IsEmpty());
  const Glyph& glyph = font.glyph(U'I');
  const auto alpha = [&](int x, int y) {
    return font.atlas().pixels.at(
        4 * static_cast<std::size_t>((glyph.atlas_y + y) * font.atlas().width + glyph.atlas_x + x) +
        3);
  };
  EXPECT_GT(alpha(glyph.atlas_width / 2, glyph.atlas_height / 2), 150);
  EXPECT_NEAR(alpha(3, glyph.atlas_height / 2), 70, 25);
  EXPECT_NEAR(glyph.advance, 0.295, 0.005);
  EXPECT_GT(font.glyph(U' ').advance, 0.2);
  EXPECT_LT(font.kerning(U'A', U'V'), 0);
}

TEST_F(Assets, FileCutOffAnywhereLoadsOrNamesItself) {
  write_pixel("whole.png", {1, 2, 3, 4});
  const std::string png = test::read_file(folder.file("whole.png"));
  const auto cut_everywhere = [&](const std::string& file, const char* ending, auto load) {
    failures.clear();
    for (std::size_t size = 0; size < file.size(); size += 1 + size / 24) {
      const std::string name = std::to_string(size) + ending;
      folder.write(name, file.substr(0, size));
      const auto& asset = (library.*load)(name);
      ASSERT_TRUE(asset.value);
      if (asset.state == State::ready) continue;
      EXPECT_THAT(failures.back(), HasSubstr(name + ": "));
    }
    EXPECT_GT(failures.size(), 10U) << ending;
  };
  cut_everywhere(png, ".png", &Library::image);
  cut_everywhere(orange_jpeg(), ".jpg", &Library::image);
  cut_everywhere(wav_file({1, 2, 3, 4}, 1), ".wav", &Library::sound);
  cut_everywhere(triangle_obj, ".obj", &Library::model);
  cut_everywhere(glb_file(R"({"uri":"whole.png"})"), ".glb", &Library::model);
  cut_everywhere(png, ".ttf", &Library::font);
}

}  // namespace
}  // namespace vitrine::assets
