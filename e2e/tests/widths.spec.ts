import type { Locator } from "@playwright/test";

import { expect, test } from "../support/app";
import { csv } from "../support/orders";

const WIDTHS = [768, 1024, 1280, 1440];
const DESKS = ["Ready to use software", "Custom development", "Training and consulting", "Hardware repairs", "Licence renewals", "Account security"];
const PLACES = "Ash Birch Cedar Damson Elder Fir Gorse Hazel Ivy Juniper Kale Larch Maple Nettle Oak Pine Quince".split(" ").map((it) => `${it} Court`);
const CALLS = ["Desk,Place,Minutes", ...Array.from({ length: 204 }, (_, n) => `${DESKS[n % 6]},${PLACES[n % 17]},${n + 1}`)].join("\n");

/** Whether any of it, or of what is within it, is cut off. */
const isCut = (part: Locator) =>
  part.evaluate((own) => [own, ...own.querySelectorAll("p, button")].some((it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1));

test("upright bars and a heatmap name every category at every width", async ({ app, page }) => {
  await app.add({ "calls.csv": CALLS });
  await app.act("column chart of minutes by desk; heatmap of minutes by place and desk");
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    for (const [chart, names] of [[app.figures.first(), DESKS], [app.figures.last(), [...DESKS, ...PLACES]]] as const) {
      await expect(chart.locator(".marks > svg")).toHaveAttribute("width", await chart.locator(".plot").evaluate((it) => String(it.clientWidth)));
      const written = (await chart.locator("text").allTextContents()).join(" ");
      expect(names.filter((name) => !written.includes(name.slice(0, 3))), `at ${width}`).toEqual([]);
    }
  }
});

test("bars that outgrow their card scroll, and keep their names", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("sales by region");
  await app.menu("Sales by region", "Edit");
  await app.fill(page.getByRole("complementary"), { "Group by": "City" });
  await page.getByLabel("Limit").fill("40");
  await app.button("Save").click();
  await expect(app.figures.locator("text").filter({ hasText: /^[A-Z][a-z]+$/ })).toHaveCount(40);
  await app.figures.locator(".hit").last().hover();
  await expect(page.getByRole("tooltip")).toBeInViewport({ ratio: 1 });
});

test("titles, targets and sparklines are whole at every width", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; total profit; number of orders; average sales; sales by region; sales by channel");
  await app.menu("Total sales", "Edit");
  await app.fill(page.getByRole("complementary"), { Title: "Sales before returns in the northern shops" });
  await page.getByLabel("Sparkline").check();
  await app.button("Red, amber and green").click();
  await page.getByLabel("Green from").fill("1000000");
  await app.button("Save").click();
  await app.menu("Sales by region", "Rename");
  await page.getByLabel("Widget title").fill("Sales before returns and discounts by region, leaving out the trade counter");
  await page.keyboard.press("Enter");
  const figure = app.figure(/northern shops$/);
  await expect(figure).toContainText("88.4% of 1,000,000");
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    await expect(figure.locator(".sparkline")).toBeInViewport({ ratio: 1 });
    for (const part of [figure.locator("h2"), figure.locator(".beneath"), app.figure(/trade counter$/).locator("h2")]) {
      expect(await isCut(part), `${await part.innerText()} at ${width}`).toBe(false);
    }
    const [card, last] = [await figure.boundingBox(), await figure.locator(".beneath").boundingBox()];
    expect((last?.y ?? 0) + (last?.height ?? 0)).toBeLessThan((card?.y ?? 0) + (card?.height ?? 0));
  }
});

test("a low screen shows a plan's first steps and its Approve", async ({ app, page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await app.add({ "orders.csv": csv() });
  await app.say("Make me a dashboard");
  await expect(app.button("Approve & Execute")).toBeInViewport({ ratio: 1 });
  for (const place of [0, 1, 2]) await expect(app.conversation.locator(".step").nth(place)).toBeInViewport({ ratio: 1 });
});

test("a phone shows Approve after sending, and the names of people", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 750 });
  await app.add({ "orders.csv": csv() });
  await app.say("Make me a dashboard");
  await expect(app.figures.first().locator(".figure")).toBeAttached();
  await expect(app.button("Approve & Execute")).toBeInViewport({ ratio: 1 });

  await app.server.restartForTeam();
  await app.logIn("Ada");
  await app.button("Ada").click();
  await app.button("People").click();
  await expect(app.dialog.getByRole("listitem").getByText("Ada")).toBeInViewport({ ratio: 1 });
  await expect(app.button("Remove")).toBeInViewport({ ratio: 1 });
});
