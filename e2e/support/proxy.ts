import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** nginx with TLS on loopback, set up by the very lines that the manual gives. */
export class Proxy {
  private constructor(
    readonly url: string,
    private readonly process: ChildProcess,
  ) {}

  static async start(folder: string, upstream: string): Promise<Proxy> {
    const manual = readFileSync(new URL("../../docs/team.md", import.meta.url), "utf8");
    const location = /```nginx\n([^`]+)```/.exec(manual)?.[1]?.replace(/http:\/\/[\d.:]+/, upstream);
    const port = await freePort();
    const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out certificate.pem";
    execFileSync("openssl", certificate.split(" "), { cwd: folder, stdio: "pipe" });
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
    const server = `listen 127.0.0.1:${port} ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem; ${location}`;
    writeFileSync(`${folder}/nginx.conf`, `daemon off; master_process off; pid pid; events {} http { access_log off; ${scratch} server { ${server} } }`);
    const child = spawn(process.env.CHALKLINE_NGINX ?? "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
    while (child.exitCode === null) {
      const socket = connect(port, "127.0.0.1");
      const isUp = await once(socket, "connect").then(() => true, () => false);
      socket.destroy();
      if (isUp) return new Proxy(`https://127.0.0.1:${port}`, child);
      await setTimeout(50);
    }
    throw new Error("nginx did not start");
  }

  async stop(): Promise<void> {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }
}
