import { expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

test.beforeEach(({ app }) => app.add({ "orders.csv": csv() }));

test("in Act mode a request is built and reviewed, and can be undone", async ({ app, page }) => {
  await app.act("sales by region");
  await expect(app.panel).toBeHidden();
  await expect(page.getByRole("region", { name: "Review round 1" })).toContainText("All checks passed");
  await app.act("make it a table");
  await expect(app.figure("Sales by region").getByRole("row", { name: "North" })).toContainText(
    sales((order) => order.region === "North"),
  );

  const undo = page.getByRole("banner").getByRole("button", { name: "Undo" });
  await undo.click();
  await expect(app.mark("Sales by region", "North")).toBeVisible();
  await undo.click();
  await expect(app.figures).toHaveCount(0);
});

test("a pending plan outlasts a switch to Act and a restart, and so does what it builds", async ({ app, page }) => {
  await app.say("total sales");
  await expect(app.panel).toBeVisible();
  await app.button("Act").click();
  await expect(app.button("Act")).toHaveAttribute("aria-pressed", "true");

  await app.server.stop();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await app.server.start();
  await expect(page.getByText("Reconnecting")).toBeHidden();
  await expect(app.panel).toContainText("Version 1");
  await expect(app.conversation).not.toContainText("Review round");

  await app.button("Approve & Execute").click();
  await expect(app.figure("Total sales")).toContainText("Checked");
  await app.server.stop();
  await app.server.start();
  await page.goto(app.server.url);
  await expect(app.figure("Total sales")).toContainText("884,100");
  await expect(app.conversation).toContainText("Plan approved · version 1");
});

test("feedback that cannot be followed is said so, and unsent feedback holds up approval", async ({ app }) => {
  await app.say("sales by region");
  await app.revise("add a warehouse filter");
  await expect(app.panel).toContainText("Version 2");
  await expect(app.conversation.locator(".notice")).toContainText("warehouse");

  await app.panel.getByLabel("What should change?").fill("make it a table");
  await app.button("Approve & Execute").click();
  await expect(app.panel.getByRole("alert")).toContainText("not in this plan yet");
  await app.button("Abandon").click();
  await expect(app.figures).toHaveCount(0);
  await expect(app.page.getByRole("textbox", { name: "Message" })).toHaveValue("make it a table");
});

test("a build leaves its first widget in view, and a follow-up brings its own into view", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  // Makes each scroll end at once, so that the end of the run finds the page at rest.
  await page.evaluate(() => {
    const scroll = Reflect.get(Element.prototype, "scrollIntoView");
    Element.prototype.scrollIntoView = function (this: Element) {
      scroll.call(this, { block: "nearest" });
    };
  });
  await app.say("make me a sales dashboard");
  await app.button(/^Approve/).click();
  await expect(app.conversation.locator(".report")).toBeVisible();
  await expect(app.figures.first()).toBeInViewport();
  await expect(app.figures.last()).not.toBeInViewport();

  await app.act("add a table of median sales by region");
  await expect(app.figure(/median sales by region/i)).toBeInViewport();
});
