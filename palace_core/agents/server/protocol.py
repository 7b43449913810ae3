"""The SDK's server, with our handlers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import anyio.to_thread
import mcp.types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from palace_core.agents.server import resources
from palace_core.agents.server.arguments import schema_of
from palace_core.agents.server.calls import call, tool_named
from palace_core.agents.server.client_session import ClientSession
from palace_core.agents.server.connection import Connection, Requester
from palace_core.agents.server.tools import INSTRUCTIONS, TOOLS, Tool
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.text import printable
from palace_core.version import __version__

T = TypeVar("T")
Context = ServerRequestContext[Any]
Page = types.PaginatedRequestParams | None

_OUR_EXTENSION = "mind-palace-editor"  # the client whose searches are answered in JSON
_ROOTS_WAIT = 5  # seconds
_NO_SUCH_RESOURCE = -32002  # from the 2026 protocol on, INVALID_PARAMS is used instead


def build(connection: Connection) -> Server[Any]:
    handlers = _Handlers(connection)
    return Server(
        "mind-palace",
        version=__version__,
        title="Mind Palace",
        instructions=INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )


class _Handlers:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def list_tools(self, context: Context, params: Page) -> types.ListToolsResult:
        _refuse_cursor(params)
        self._connection.hear(_client_name(context))
        return types.ListToolsResult(tools=list(map(_offered, TOOLS)))

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        editor = _client_name(context) == _OUR_EXTENSION
        reply = await self._run(
            context,
            lambda: call(
                self._connection,
                tool_named(params.name).name,
                params.arguments or {},
                _caller(context),
                for_editor=editor,
            ),
        )
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.failed)

    async def list_resources(self, context: Context, params: Page) -> types.ListResourcesResult:
        _refuse_cursor(params)
        # Clients list these as they connect, which must not wait for a scan.
        rooms = await self._run(
            context, lambda: _or_none(lambda: self._connection.palace.rooms(refresh=False))
        )
        session = types.Resource(
            uri=resources.SESSION,
            name="session",
            description="This session, recent ones, the top learnings, and what changed",
            mime_type="text/markdown",
        )
        listed = [
            types.Resource(
                uri=resources.room_uri(room.name),
                name=printable(room.name),
                description=printable(room.summary),
                mime_type="text/markdown",
            )
            for room in rooms
        ]
        return types.ListResourcesResult(resources=[session, *listed])

    async def list_templates(self, _: Context, params: Page) -> types.ListResourceTemplatesResult:
        _refuse_cursor(params)
        return types.ListResourceTemplatesResult(
            resource_templates=[
                types.ResourceTemplate(
                    uri_template=resources.FILES,
                    name="file",
                    description="An indexed file, with secrets masked",
                ),
                types.ResourceTemplate(
                    uri_template=resources.ROOMS,
                    name="room",
                    description="A room's summary, entry points and files",
                ),
            ]
        )

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        def read(client: ClientSession) -> str:
            try:
                return resources.read(client, params.uri)
            except NotFoundError as error:
                code = _NO_SUCH_RESOURCE if context.protocol_version < "2026" else types.INVALID_PARAMS
                raise MCPError(code, printable(str(error)), {"uri": params.uri}) from None

        text = await self._in_session(context, read)
        kind = "text/plain" if params.uri.startswith("palace://files/") else "text/markdown"
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, text=text, mime_type=kind)]
        )

    async def list_prompts(self, context: Context, params: Page) -> types.ListPromptsResult:
        _refuse_cursor(params)
        playbooks = await self._run(context, lambda: _or_none(lambda: self._connection.palace.playbooks()))
        task = types.PromptArgument(name="task", description="What to apply the playbook to", required=False)
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(name=printable(each.name), description=printable(each.summary), arguments=[task])
                for each in playbooks
            ]
        )

    async def get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        task = (params.arguments or {}).get("task", "")
        text = await self._in_session(context, lambda client: resources.prompt(client, params.name, task))
        return types.GetPromptResult(
            messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))]
        )

    async def _in_session(self, context: Context, answer: Callable[[ClientSession], str]) -> str:
        def work() -> str:
            with self._connection.session(_caller(context)) as client:
                return answer(client)

        return await self._run(context, work)

    async def _run(self, context: Context, work: Callable[[], T]) -> T:
        """Run `work` on a thread, so that one slow answer holds up no other."""
        if self._connection.is_homeless:
            await self._ask_for_folders(context)
        self._connection.hear(_client_name(context))
        try:
            return await anyio.to_thread.run_sync(work)
        except PalaceError as error:
            code = types.INVALID_PARAMS if isinstance(error, InputError) else types.INTERNAL_ERROR
            raise MCPError(code=code, message=printable(str(error))) from None

    async def _ask_for_folders(self, context: Context) -> None:
        """Ask the client for its open folders and store them, since the user may have added one."""
        session = context.session
        if session.client_capabilities and session.client_capabilities.roots and session.can_send_request:
            with suppress(MCPError, ValueError):  # the last list stands
                listed = await session.send_request(
                    types.ListRootsRequest(), types.ListRootsResult, _ROOTS_WAIT
                )
                self._connection.editor_folders.update([str(root.uri) for root in listed.roots])


def _refuse_cursor(params: Page) -> None:
    if params and params.cursor:
        raise MCPError(types.INVALID_PARAMS, "This cursor is unknown: every list comes in one page.")


def _caller(context: Context) -> Requester:
    return Requester.of(context.meta or {})


def _client_name(context: Context) -> str:
    introduction = context.session.client_params
    return introduction.client_info.name if introduction else ""


def _or_none(listing: Callable[[], tuple[T, ...]]) -> tuple[T, ...]:
    """Return a listing, or nothing if it fails, since a client may drop a server whose listing fails."""
    try:
        return listing()
    except PalaceError:
        return ()


def _offered(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=schema_of(tool.arguments),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only,
            # Every edit and retirement can be undone, and Codex cancels a tool that is marked destructive.
            destructive_hint=None if tool.read_only else False,
            idempotent_hint=None if tool.read_only else True,
            open_world_hint=False,
        ),
        _meta={"anthropic/alwaysLoad": True},  # else Claude Code hides it until the model searches for it
    )
