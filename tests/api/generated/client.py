"""Opens a session, rolls and exports through the client that openapi-python-client generates."""

import json
import sys

from astragal_client import AuthenticatedClient, Client
from astragal_client.api.default import create_session, export_session, send_command
from astragal_client.models import CreateSession, RollRequest

created = create_session.sync(client=Client(sys.argv[1]), body=CreateSession())
host = AuthenticatedClient(sys.argv[1], token=created.token)
receipt = send_command.sync(created.session, client=host, body=RollRequest(type_="roll", expr="4d6kh3"))
lines = export_session.sync(created.session, client=host).splitlines()
assert json.loads(lines[-2])["raw"] == receipt.event.raw, lines
