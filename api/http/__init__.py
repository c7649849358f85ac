"""The HTTP server. `app` wires it; a request passes `logs`, `guard` and `bodies` on its way to `routes`."""
