"""The `cerebro` command. It imports only what the chosen command needs, so that help is instant."""

import sys

HELP = """\
usage: cerebro COMMAND [ARGUMENTS]

An organization's shared memory for people and AI agents.

Run it
  up        start the database, the web server (REST, MCP, admin) and the worker
  web       start a web server only
  worker    start a background worker only
  reindex   move the search index to another embedding model

Give access
  adduser   add a person or an agent
  login     print a one-time link at which a person signs in
  token     issue a token
  grant     give or change a grant on a domain

Connect
  mcp       serve a running Cerebro to an MCP client over standard input and output
  dbshell   open psql as the database's owner

`cerebro COMMAND --help` describes one command. `cerebro help` lists Django's as well.
Data is kept in the folder CEREBRO_HOME; DATABASE_URL names an outside PostgreSQL."""


def main() -> None:
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(HELP)
        case ["--version" | "version"]:
            from importlib.metadata import version

            print(version("cerebro"))
        case ["mcp", *arguments]:
            from cerebro import bridge

            bridge.main(arguments)
        case arguments:
            from cerebro_site import dispatch

            dispatch.run(arguments)
