from palace_core.syntax.language import HASH_COMMENTS, Language

DOCKER = Language(
    "docker",
    "dockerfile",
    "data",
    file_names="dockerfile dockerfile.* containerfile containerfile.*",
    queries=(),
    dialect=HASH_COMMENTS,
)
