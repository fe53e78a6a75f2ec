# What `./dev --conda` builds with.
name: vitrine
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - binutils
  - patchelf
  - cmake >=3.22
  - ninja
  - ccache
  - qt6-main >=6.4
  - simdjson
  - nlohmann_json
  - utfcpp
  - fast_float >=6
  - zstd
  - cli11
  - libarchive
  - elfutils  # Linux only
  - gtest
  - gmock
  - sdl2
  - libvulkan-headers
  - libvulkan-loader
  - vulkan-validation-layers
  - mesa-lavapipe
  - shaderc
  - glm
  - assimp
  - libpng
  - libjpeg-turbo
  - freetype
  - lua =5.4
  - entt =3.16
