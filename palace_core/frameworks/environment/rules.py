"""Rules for the lines that set an environment variable, and for those that read it. Values are never kept."""

import re

from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.strings import text_of
from palace_core.syntax.languages import CODE

_NAME = r"[A-Z][A-Z0-9_]+"
# Every language's way has `env` in its name: `os.environ["X"]`, `env::var("X")`, `process.env.X`, `env:"X"`.
_READ = (
    rf"""(?:env|Env|ENV)\w{{0,20}}+(?:(?:\.|::)\w+)?(?:!?\s?[(\[]\s*["']|:")({_NAME})["',]|env\??\.({_NAME})\b"""
    rf"""|config(?:Service)?(?:\.get\w*(?:<\w+>)?)?\(\s*["']({_NAME})["']"""
)
_UNPACKED = r"\{([^{}]{1,2000})\}\s*(?:=\s*(?:process|import\.meta)\.env\b(?![.\[])|from ['\"]\$env/static)"


@rule(languages=" ".join(CODE), words=("env", "Env", "ENV", "config(", "configService"), is_deferred=True)
def reads(file: Source) -> None:
    for name, at, _ in file.find(_READ):
        file.consumes(f"env:{name}", at)
    for _, _, match in (
        file.find(_UNPACKED) if re.search(r"(?:process|meta)\.env\b|\$env/", file.text) else ()
    ):
        for found in re.finditer(rf"\b{_NAME}\b".encode(), match[1]):
            file.consumes(f"env:{found[0].decode()}", file.position(match.start(1) + found.start()))


@rule(paths=r"\.(?:ya?ml|properties|toml|conf|prisma)$", words=("${", "env(", "ENV"), is_deferred=True)
def reads_in_settings(file: Source) -> None:
    for name, at, _ in file.find(rf"\$\{{({_NAME})[:}}?-]|%env\((?:\w+:)*({_NAME})\)|{_READ}"):
        file.consumes(f"env:{name}", at)


@rule(paths=r"(?:^|[/.])env(?:[.-](?:example|sample|template|dist|defaults?|local|dev\w*|prod\w*|test\w*))*$")
def env_files(file: Source) -> None:
    """Record the variables that an env file defines, including those that are commented out."""
    for name, at, _ in file.find(rf"(?m)^(?:#[ \t]*)?(?:export )?({_NAME})[ \t]*="):
        file.provides(f"env:{name}", at)


@rule(paths=r"(?i)(?:compose[^/]*\.ya?ml|(?:docker|container)file[^/]*)$")
def containers(file: Source) -> None:
    setting = rf"""(?m)^[ \t]*(?:- ["']?|ENV |ARG )({_NAME})\b|^[ \t]+({_NAME})[:=]"""
    for name, at, _ in file.find(setting):
        file.provides(f"env:{name}", at, is_secondary=True)


@rule(languages="yaml", words=("containers:",))
def kubernetes(file: Source) -> None:
    for name, at, _ in file.find(rf"""- name: ["']?({_NAME})\b"""):
        file.provides(f"env:{name}", at, is_secondary=True)


@rule(languages="python", words=("BaseSettings",))
def settings_classes(file: Source) -> None:
    """Record the environment variable that each field of a Pydantic settings class is read from."""
    for settings in file.code.named(r"\w*Settings\w*|\w*Config|\w*Provider", "class"):
        if not any("Settings" in base.name for base in settings.parts):
            continue
        prefix = re.search(r"""env_prefix\s*=\s*["'](\w*)""", settings.source)
        for field in settings.inside("assignment"):
            alias = text_of(field.value.option("validation_alias", "alias", "env")) if field.value else ""
            if field.name != "model_config" and not field.name.startswith("_"):
                name = alias or (prefix[1] if prefix else "") + field.name
                file.provides(f"env:{name.upper()}", field, definition_target(field))


@rule(languages=SCRIPTS, words=("(process.env)", "(process.env,", "createEnv(", "validationSchema"))
def validated_settings(file: Source) -> None:
    """Record the environment variables that a Zod, Joi or envalid schema defines, and reads of them."""
    for name, at, _ in file.find(rf"(?m)^[ \t]+({_NAME}):[ \t]*\w+\s*[.(]"):
        file.provides(f"env:{name}", at)
    for name, at, _ in file.find(rf"\w\.({_NAME})\b"):
        file.consumes(f"env:{name}", at)
