"""Vue, Svelte and Astro: markup around JavaScript or TypeScript."""

from palace_core.syntax.language import Language

VUE = Language("vue", "vue", queries=())
SVELTE = Language("svelte", "svelte", queries=())
ASTRO = Language("astro", "astro", queries=())
