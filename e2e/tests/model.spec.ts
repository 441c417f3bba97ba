import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

import { type App, expect, test } from "../support/app";
import { csv, total } from "../support/orders";

const event = (delta: object, reason: string | null = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason: reason }] })}\n\n`;
const call = (index: number, name: string, given: object) =>
  event({ tool_calls: [{ index, id: `call${index}`, function: { name, arguments: JSON.stringify(given) } }] });
const planning = (widget: object) => call(0, "set_widget", widget) + call(1, "submit", {}) + event({}, "tool_calls") + "data: [DONE]\n\n";

/** Leaves Settings open, with the model filled in. */
async function enterModel(app: App, provider: Server) {
  await once(provider.listen(0, "127.0.0.1"), "listening");
  await app.add({ "orders.csv": csv() });
  await app.button("Settings").click();
  const Address = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  await app.fill(app.dialog, { Planner: "OpenAI, or a compatible endpoint", Model: "petit", Address });
}

test("a model is set up, watched, inspected, and replaced when it fails", async ({ app, page }) => {
  let finish = () => {};
  let requests = 0;
  const provider = createServer((request, response) => {
    requests += 1;
    if (request.headers.authorization !== "Bearer sesame" || requests > 5) return response.writeHead(401).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).write(event({ content: "Voyons les ventes" }));
    const widget = { measures: [{ aggregate: "sum", column: "Sales" }], group_by: [{ column: "Region" }] };
    finish = () => response.end(planning(widget));
    // The test of the connection takes three.
    if (requests < 5) finish();
  });
  await enterModel(app, provider);
  await app.button("Test connection").click();
  await expect(app.dialog.getByRole("alert")).toContainText("did not accept the key");
  await app.dialog.getByLabel("Key").fill("sesame");
  await app.button("Test connection").click();
  await expect(app.dialog).toContainText("The model answered.");
  await app.button("Save").click();

  await app.say("les ventes par région");
  await expect(app.conversation).toContainText("Voyons les ventes");
  finish();
  await expect(app.figure("Sales by region")).toBeVisible();
  await app.button("petit").click();
  await app.dialog.getByRole("button", { name: "To petit" }).click();
  await expect(app.dialog).toContainText("Channel");
  await expect(app.dialog).not.toContainText(/North|sesame/);
  await page.keyboard.press("Escape");

  await app.revise("add sales by channel");
  await app.button("Use the built-in planner").click();
  await expect(app.figure("Sales by channel")).toBeVisible();
  expect(requests).toBe(6);
  provider.close();
});

test("the person says what a guessed value means, and what is clear or picked costs no request", async ({ app, page }) => {
  let requests = 0;
  const provider = createServer((_, response) => {
    requests += 1;
    const only = [{ column: "Region", test: "is", values: ["Levant"] }];
    response.writeHead(200, { "content-type": "text/event-stream" }).end(planning({ measures: [{ aggregate: "sum", column: "Sales" }], only }));
  });
  await enterModel(app, provider);
  await app.dialog.getByLabel("Let the built-in planner answer").check();
  await app.button("Save").click();

  await app.say("combien gagne-t-on au levant");
  await page.getByRole("checkbox", { name: "East" }).check();
  await page.getByRole("checkbox", { name: "West" }).check();
  await app.button("Continue").click();
  await expect(app.conversation.getByText("The model used")).toBeVisible();
  await expect(page.getByText(total("sales", (order) => ["East", "West"].includes(order.region)).toLocaleString("en")).first()).toBeVisible();
  await page.getByRole("group", { name: "Read as" }).getByRole("button", { name: "Sum of Sales" }).click();
  await page.getByRole("button", { name: "Average of Sales" }).click();
  await expect(page.getByRole("group", { name: "Read as" }).last()).toContainText("Average of Sales");
  expect(requests).toBe(1);
  provider.close();
});
