from tests.support import app_client


def test_tool_schemas_state_the_servers_limits_in_standard_keywords():
    with app_client(max_k=77, max_name_chars=33) as client:
        reply = client.post(
            "/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
            headers={"Accept": "application/json, text/event-stream"},
        )
    fields = {tool["name"]: tool["inputSchema"]["properties"] for tool in reply.json()["result"]["tools"]}
    assert '"x-' not in reply.text
    assert (fields["recall"]["k"]["maximum"], fields["recall"]["space"]["maxLength"]) == (77, 33)
