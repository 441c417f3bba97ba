import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** The real binary, serving a data folder of its own. */
export class Server {
  url = "";
  private process?: ChildProcess;

  constructor(private readonly folder: string) {}

  /** After a stop, it comes back at the same address. */
  async start(): Promise<void> {
    const binary = process.env.CHALKLINE_BIN;
    if (!binary) throw new Error("Set CHALKLINE_BIN to the chalkline binary, or run `make test`.");
    const port = this.url ? new URL(this.url).port : "0";
    const child = spawn(binary, ["serve", "--port", port, "--data-dir", this.folder]);
    this.process = child;
    let errors = "";
    child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
    for await (const line of createInterface(child.stdout)) {
      const address = /http:\/\/\S+/.exec(line);
      if (address) {
        this.url = address[0];
        return;
      }
    }
    throw new Error(`The server did not start: ${errors}`);
  }

  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }
}
