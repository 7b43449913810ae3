"""A component's scripts are read as JavaScript or TypeScript."""

from palace_core.languages.ecmascript.expressions import GRAMMAR as GRAMMAR
