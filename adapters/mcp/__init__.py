"""Any catalogue of tools as an MCP server. Needs the `mcp` extra."""

from ..schemas import input_schema, json_schema
from .listing import output_schema
from .server import build_server, serve

__all__ = ["build_server", "input_schema", "json_schema", "output_schema", "serve"]
