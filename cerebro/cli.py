"""The `cerebro` command. It imports only what the chosen command needs, so that help is instant."""

import sys

HELP = """\
usage: cerebro COMMAND [ARGUMENTS]

An organization's shared memory for people and AI agents.

Run it
  up        start the database, the web server (REST, MCP, admin) and the worker
  web       start a web server only
  worker    start a background worker only
  download  fetch the models and PostgreSQL now, for a machine with no network
  reindex   move the search index to another embedding model

Bring in documents
  import    import a file or a folder into a domain
  sync      sync connected sources now
  arcs      extract work arcs from transcripts; write or read an Obsidian vault of them

Give access
  adduser   add a person or an agent
  login     print a one-time link at which a person signs in
  token     issue a token, or list someone's
  grant     give or change a grant on a domain

Prove it
  doctor      check the store against its ledger, and repair it
  checkpoint  sign the ledger as it stands
  key         print the public signing key, or rotate it
  export      write an organization's memories, history and ledger to a zip
  report      write a signed report: changes, access, reviews, erasures and more
  verify      check an export, a report or a proof, with no database
  import      bring an export into this store

Erase and back up
  erase     erase a memory's text from every version, for good
  backup    write the database and its evidence to a file
  restore   put a backup back, without what was taken away since

Connect
  ask       print a running Cerebro's answer to a question, with its sources
  mcp       serve a running Cerebro to an MCP client over standard input and output
  hook      print the active alarms into a Claude Code agent's next turn
  alarms    give the right to raise alarms, or try their destinations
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
        case ["ask", *arguments]:
            from cerebro import ask

            ask.main(arguments)
        case ["mcp", *arguments]:
            from cerebro import bridge

            bridge.main(arguments)
        case ["hook", *arguments]:
            from cerebro import hook

            hook.main(arguments)
        case ["verify", *arguments]:
            from ledger import verify

            verify.main(arguments)
        case arguments:
            from cerebro_site import collector

            with collector.importing():
                from cerebro_site import dispatch

            dispatch.run(arguments)
