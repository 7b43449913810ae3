"""A scripted model on loopback, which speaks each vendor's streaming API.

A conversation whose prompt is `play(NAME)` is given the steps of that script, one for each request, and then
"Done.". A step is a tool's name and its arguments.
"""

import json
import re
import threading
import uuid
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_RESULTS = r'"type": "(?:tool_result|(?:function|custom_tool)_call_output)"|"functionResponse"|"role": "tool"'


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts = {}
        self.requests = defaultdict(dict)  # by script, then by the number of steps done
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def heard(self, script, steps):
        """All that the model was sent in a conversation, once so many of its steps were done."""
        return json.dumps(self.requests[script][steps], ensure_ascii=False)

    def next_step(self, request):
        turns = request.get("messages") or request.get("input") or request.get("contents") or []
        script, done = None, 0
        for turn in turns:
            text = json.dumps(turn)
            if results := len(re.findall(_RESULTS, text)):
                done += results
                continue
            is_prompt = turn.get("role") not in ("assistant", "model") and not turn.get("call_id")
            if is_prompt and (named := re.findall(r"play\((\w+)\)", text)):
                script, done = named[-1], 0
        # Clients also ask for titles and summaries, and offer no tools then.
        if script not in self.scripts or not re.search(r'"tools": \[\{', json.dumps(request)):
            return None
        self.requests[script][done] = request
        step = next(iter(self.scripts[script][done:]), None)
        return step() if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next((api for part, api in _APIS.items() if part in self.path), None)
        if api is None or "count" in self.path:
            self.send_error(404)
            return
        events = api(self.server.next_step(request), f"call_{uuid.uuid4().hex[:12]}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic(step, call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if step:
        block = {"type": "tool_use", "id": call, "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if step else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _responses(step, call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if step and isinstance(step[1], str):
        item = {"type": "custom_tool_call", "call_id": call, "name": step[0], "input": step[1]}
    elif step:
        space, _, name = step[0].rpartition(".")
        item = {"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(step[1])}
        item |= {"namespace": space} if space else {}
    return [
        {"type": "response.created", "response": {"id": call}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call}},
    ]


def _gemini(step, _):
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"/messages": _anthropic, "/responses": _responses, "streamGenerateContent": _gemini}
