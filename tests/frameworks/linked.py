"""A repository's routes and links as short lines of text, for tests to compare."""

from palace_core.graph.application.listing import routes_answering


class Linked:
    def __init__(self, palace):
        self.palace = palace

    def ask(self, question):
        def read(reader):
            graph = self.palace._services.graph(reader)
            answer = graph.ask(lambda queries: question(queries.application))
            assert not graph.linking.failed_rules
            return answer

        return self.palace._services.read(True, read)

    def routes(self, *words):
        """`GET /pets/{id} show_pet` for each route."""
        report = self.palace.routes(words)
        assert not report.cut
        return [f"{route.method} {route.pattern} {route.handler.symbol}" for route in report.routes]

    def handler(self, request):
        """`path::name` of the handler that would run, or None."""
        routes = self.ask(lambda application: routes_answering(application, request))
        return f"{routes[0].handler.path}::{routes[0].handler.qualified}" if routes else None

    def senders(self, request):
        """`path:line` of each line that sends a request to the same route."""
        links = self.ask(lambda found: found.links_to_routes(routes_answering(found, request)[:1]))
        return sorted({f"{link.path}:{link.line}" for link in links if link.via != "route"})

    def links(self, path):
        """`line via path::name` for each link that leaves a file, with `?` after one that is only likely."""

        def both_ways(application):
            links = application.links_from(path)
            inward = [link for link in links if link.target.kind != "outside"]
            assert all(link in application.links_to(link.target) for link in inward), (
                "the directions disagree"
            )
            return links

        marks = {"resolved": "", "likely": "?"}
        return [
            f"{link.line} {link.via} {link.target.path}::{link.target.qualified}{marks[link.certainty]}"
            for link in self.ask(both_ways)
        ]


def linked(repo, files):
    """Write some files, whose first line break and common indentation are dropped, and link them."""
    from textwrap import dedent

    return Linked(repo.write({path: dedent(text).removeprefix("\n") for path, text in files.items()}).open())
