"""Vue, Svelte and Astro: markup around JavaScript or TypeScript."""

from palace_core.syntax.language import Language

VUE = Language("vue", "vue", queries=(), is_component=True)
SVELTE = Language("svelte", "svelte", queries=(), is_component=True)
ASTRO = Language("astro", "astro", queries=(), is_component=True)
