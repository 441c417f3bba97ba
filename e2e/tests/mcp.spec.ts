import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";

import { App, expect, test } from "../support/app";
import { csv, total } from "../support/orders";

async function proposeAndRead(transport: Transport, app: App): Promise<void> {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const call = async (name: string, given: Record<string, unknown> = {}) => (await client.callTool({ name, arguments: given })) as CallToolResult;
  const json = async (name: string, given: Record<string, unknown> = {}) => {
    const [block] = (await call(name, given)).content;
    return JSON.parse(block?.type === "text" ? block.text : "") as Record<string, unknown>;
  };
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(["inspect", "query", "propose_plan", "read_findings", "render"]);
  expect(await json("inspect")).toMatchObject({ datasets: [{ dataset: "orders", rows: 420 }] });
  const measures = [{ aggregate: "sum", column: "Sales" }];
  const only = [{ column: "Region", test: "is", values: ["East"] }];
  expect(await json("query", { measures, only })).toMatchObject({ rows: [[total("sales", (order) => order.region === "East")]] });
  expect((await call("query", { measures: [{ aggregate: "sum", column: "Nope" }] })).isError).toBe(true);

  const proposed = await json("propose_plan", { request: "The grand total", widgets: [{ measures }] });
  expect((await call("approve")).isError).toBe(true);
  expect(await json("read_findings")).toMatchObject({ plan: { status: "reviewing" }, widgets: [] });
  await app.page.goto(String(proposed.address));
  await app.button("Approve & Execute").click();
  await expect(app.figure("Total sales")).toContainText("Checked");

  expect(await json("read_findings")).toMatchObject({ plan: { status: "approved" }, widgets: [{ checked: true, numbers: { rows: [[884_100]] } }] });
  expect((await call("render")).content).toMatchObject([{ type: "image", data: expect.stringMatching(/^iVBOR/) }]);
  await client.close();
}

test("over HTTP, a program's plan waits for a person even in Act mode", async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.button("Act").click();
  await proposeAndRead(new StreamableHTTPClientTransport(new URL(`${app.server.url}/mcp`)), app);
});

test("on standard input and output, with the app beside it", async ({ app, browser }) => {
  const folder = await mkdtemp(join(tmpdir(), "chalkline-"));
  await writeFile(join(folder, "orders.csv"), csv());
  const page = await browser.newPage();
  const command = process.env.CHALKLINE_BIN ?? "chalkline";
  await proposeAndRead(new StdioClientTransport({ command, args: ["mcp", "orders.csv"], cwd: folder, stderr: "ignore" }), new App(page, app.server));
  await page.close();
  await rm(folder, { recursive: true });
});
