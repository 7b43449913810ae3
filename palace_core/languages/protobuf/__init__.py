from palace_core.syntax.language import Language

PROTOBUF = Language("protobuf", "proto", grammar="proto", formatted_like="c")
