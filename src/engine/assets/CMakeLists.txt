find_package(assimp REQUIRED)
find_package(Freetype 2.11 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(SDL2 REQUIRED)

vitrine_add_module(assets
  SOURCES built_in_images.cpp built_in_models.cpp font.cpp image_file.cpp library.cpp
          loader.cpp stroke_font.cpp stroke_shapes.cpp
          font_file.cpp model_file.cpp sound_file.cpp
  USES vitrine::base vitrine::text vitrine::watch Threads::Threads)
target_link_libraries(vitrine_assets PRIVATE assimp::assimp Freetype::Freetype JPEG::JPEG PNG::PNG
                                             SDL2::SDL2)
