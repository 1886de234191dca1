"""A preset's mock, with a client that sends requests to it."""

from replayeval.adapters import Address, Client, loads
from replayeval.adapters.simulation import Simulation


class Simulated(Client):
    def __init__(self, adapter, given=None, recorded=None):
        self.adapter = adapter
        recorded = {Address.parse(text): documents for text, documents in (recorded or {}).items()}
        self.simulation = Simulation(adapter, recorded=recorded)
        self.unknown = []
        for text, fields in (given or {}).items():
            self.simulation.seed(Address.parse(text), fields)

    def send(self, request):
        answer = self.simulation.answer(request)
        if answer.source == "unknown":
            self.unknown.append(answer.reason)
        return answer.response

    def json(self, method, url, body=None, **options):
        options |= {} if body is None else {"json": body}
        return loads(self.request(method, url, **options).body)

    def replay(self, text, document):
        """Change the state as an answer from a recording does."""
        self.simulation.apply({Address.parse(text): document})

    def document(self, text):
        return self.simulation.snapshot().get(Address.parse(text))

    def fields(self, text):
        document = self.document(text)
        return document and self.adapter.without_generated(Address.parse(text), document)
