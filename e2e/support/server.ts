import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const PASSWORD = "correct horse";

function binary(): string {
  const path = process.env.CHALKLINE_BIN;
  if (!path) throw new Error("Set CHALKLINE_BIN to the chalkline binary, or run `make test`.");
  return path;
}

/** Runs a command to its end, and gives what it printed. One that asks for a password is given the usual one. */
export function chalkline(words: string[]): string {
  return execFileSync(binary(), words, { input: PASSWORD, stdio: "pipe", encoding: "utf8" });
}

/** The real binary, serving a data folder of its own. */
export class Server {
  url = "";
  private process?: ChildProcess;

  constructor(readonly folder: string) {}

  /** After a stop, it comes back at the same address. */
  async start(flags: string[] = []): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const child = spawn(binary(), ["serve", "--port", port, "--data-dir", this.folder, ...flags]);
    this.process = child;
    let errors = "";
    child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
    for await (const line of createInterface(child.stdout)) {
      const address = /https?:\/\/\S+/.exec(line);
      if (address) {
        this.url = address[0];
        return;
      }
    }
    throw new Error(`The server did not start: ${errors}`);
  }

  /** Comes back with accounts, of which the first is the admin Ada. */
  async restartForTeam(publicUrl: string = this.url): Promise<void> {
    const own = this.url;
    await this.stop();
    this.user(["add", "Ada", "--role", "admin"]);
    await this.start(["--public-url", publicUrl]);
    this.url = own;
  }

  user(words: string[]): void {
    chalkline(["user", ...words, "--data-dir", this.folder]);
  }

  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }
}
