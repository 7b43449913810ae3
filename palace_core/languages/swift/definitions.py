from palace_core.syntax.outline.conditionals import extract as extract
