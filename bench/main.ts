// Readies this folder, then starts the harness. The benchmarks are compiled ahead and run on plain Node,
// because a TypeScript loader would add its own memory and wrappers to every process that is measured.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
// Answers --help and wrong usage before anything is installed.
import "./harness/settings.js";

const bench = fileURLToPath(new URL(".", import.meta.url));
const root = join(bench, "..");
const outdir = join(bench, ".build");

function sources(extension: string): string[] {
  return readdirSync(bench, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name))
    .flatMap(({ name }) =>
      readdirSync(join(bench, name), { recursive: true, encoding: "utf8" }).map((file) =>
        join(bench, name, file),
      ),
    )
    .filter((file) => file.endsWith(extension));
}

function installPeers(): void {
  if (existsSync(join(bench, "node_modules"))) return;
  console.error("Installing the peers. SQLite may take a few minutes to compile.");
  execSync("npm ci --no-audit --no-fund --loglevel=error", { cwd: bench, stdio: "inherit" });
}

function generateSchemas(): void {
  const cli = join(root, "dist/cli.js");
  const modifiedMs = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const proto of sources(".proto")) {
    const generated = proto.replace(/\.proto$/, ".gen.ts");
    if (modifiedMs(generated) > Math.max(modifiedMs(proto), modifiedMs(cli))) continue;
    execFileSync(process.execPath, [cli, "gen", proto, "--out", generated], {
      encoding: "utf8",
    });
  }
}

async function compile(): Promise<void> {
  const { build } = await import("esbuild");
  await build({ entryPoints: sources(".ts"), outbase: bench, outdir, format: "esm", target: "node20" });
  // So that `coppice` is the built package, just as a user would import it.
  const link = join(outdir, "node_modules/coppice");
  mkdirSync(join(link, ".."), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(root, link, "junction");
}

installPeers();
generateSchemas();
await compile();
const harness = [join(outdir, "harness/cli.js"), ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, harness, { stdio: "inherit" }).status ?? 1;
