import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import type { Terminal } from "./terminal.js";

/** A command's module. It is loaded only to run, so that help starts nearly as fast as Node does. */
type Load = () => Promise<{ default(terminal: Terminal, ...parameters: never[]): void | Promise<void> }>;

const MEMCACHED_PORT = 11211;
const MAX_PORT = 65535;

/** An unset shell variable must not stand for the current directory, or for a name. */
function nonEmpty(value: string): string {
  if (value === "") throw new InvalidArgumentError("It is empty.");
  return value;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, nonEmpty(value)];
}

function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= MAX_PORT) return Number(value);
  throw new InvalidArgumentError(`A port is a number from 0 to ${MAX_PORT}.`);
}

const tenant = () => new Option("-t, --tenant <id>", "the tenant; repeat it for a path").argParser(collect);
const include = () =>
  new Option("-I, --include <dir>", "a folder to look for .proto imports in; may be repeated").argParser(
    collect,
  );

function checkImportOptions(command: Command): void {
  const { tenant, tenantField, proto, message, key } = command.opts();
  if (!tenant && tenantField === undefined) command.error("error: give --tenant or --tenant-field");
  const given = [proto, message, key].filter((option) => option !== undefined);
  if (given.length === 1 || given.length === 2)
    command.error("error: --proto, --message and --key go together");
}

function checkExportOptions(command: Command): void {
  const { tenant, allTenants } = command.opts();
  if (!tenant === !allTenants) command.error("error: give either --tenant or --all-tenants");
}

/** The commands, their arguments and their help. */
export function createProgram(terminal: Terminal): Command {
  const program = new Command("coppice")
    .description("Generate types from .proto files; load, query and look after Coppice databases.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage and an example.")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", "\n`coppice COMMAND --help` gives a command's options and an example.")
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });

  const command = (name: string, summary: string, examples: string[], load: Load) =>
    program
      .command(name)
      .description(summary)
      .addHelpText(
        "after",
        `\nExample:\n${examples.map((example) => `  coppice ${name} ${example}`).join("\n")}`,
      )
      .action(async (...parameters) => (await load()).default(terminal, ...(parameters as never[])));
  const onDatabase = (...definition: Parameters<typeof command>) =>
    command(...definition).argument("<dir>", "the database's directory", nonEmpty);

  command(
    "gen",
    "write the TypeScript module for a .proto file",
    ["app.proto --out src/app.gen.ts"],
    () => import("./commands/gen.js"),
  )
    .argument("<file>", "the .proto file")
    .option("-o, --out <file>", 'where to write, or "-" for standard output (default: NAME.gen.ts beside it)')
    .addOption(include());

  const imports = [
    "data notes notes.jsonl --tenant acme",
    "data notes notes.jsonl --tenant-field lang --proto app.proto --message Note --key folder,id",
  ];
  onDatabase("import", "load records from JSON Lines", imports, () => import("./commands/import.js"))
    .argument("<collection>", "the collection to write to")
    .argument("<file>", 'one JSON object a line, or "-" for standard input')
    .addOption(tenant())
    .option(
      "--tenant-field <field>",
      "the field that names each record's tenant, under --tenant if that is given",
    )
    .option("--new-tenant", "create the tenant even if its name looks like a slip for another's")
    .option("--proto <file>", "create the database and the collection from this file, if they are missing")
    .option("--message <name>", "with --proto: the records' message")
    .option("--key <fields>", "with --proto: the primary key's fields, with commas between them")
    .addOption(include())
    .hook("preAction", checkImportOptions);

  onDatabase(
    "export",
    "write records as JSON Lines",
    ["data notes --tenant acme > notes.jsonl"],
    () => import("./commands/export.js"),
  )
    .argument("<collection>", "the collection to read")
    .addOption(tenant())
    .option("--all-tenants", "every tenant's records, one tenant after another")
    .hook("preAction", checkExportOptions);

  const queries = ['data --tenant acme "SELECT folder, COUNT(*) FROM notes GROUP BY folder"'];
  onDatabase("sql", "run a SELECT, or open a prompt", queries, () => import("./commands/sql.js"))
    .argument("[statement]", "without one, statements come from a prompt or standard input")
    .addOption(tenant().makeOptionMandatory())
    .option("--json", "print JSON Lines");

  onDatabase(
    "tenants",
    "list the tenants, with their sizes",
    ["data"],
    () => import("./commands/tenants.js"),
  ).option("--json", "print JSON Lines");

  onDatabase(
    "schema",
    "show the collections, indexes and messages",
    ["data"],
    () => import("./commands/schema.js"),
  ).option("--json", "print JSON");

  onDatabase(
    "stats",
    "show where the space goes",
    ["data", "data --tenant acme"],
    () => import("./commands/stats.js"),
  )
    .addOption(tenant())
    .option("--json", "print JSON");

  onDatabase(
    "check",
    "verify every page, record and index",
    ["data"],
    () => import("./commands/check.js"),
  ).option("--json", "print JSON");

  onDatabase(
    "backup",
    "write a consistent copy",
    ["data backups/monday"],
    () => import("./commands/backup.js"),
  ).argument("<dest>", "a directory that holds no database", nonEmpty);

  onDatabase(
    "compact",
    "shrink the files, and erase what was deleted",
    ["data"],
    () => import("./commands/compact.js"),
  ).option("--json", "print JSON");

  onDatabase(
    "serve",
    "serve one tenant on loopback, with no login",
    ["data --tenant acme"],
    () => import("./commands/serve.js"),
  )
    .addOption(tenant().makeOptionMandatory())
    .option("-p, --port <port>", "the port, or 0 for a free one", parsePort, MEMCACHED_PORT)
    .option("--writable", "let clients change records");

  return program;
}
