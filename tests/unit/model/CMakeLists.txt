foreach(name checkpoint gguf qwen3 safetensors tensor)
  scrim_unit_test(${name} USES model)
endforeach()
