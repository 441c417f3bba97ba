import { expect, test } from "../support/app";
import { csv, sales, total } from "../support/orders";

test("plan, revise, reload, approve, review, repair and explore", async ({ app, page }) => {
  await app.add({ "orders.csv": csv() });

  await test.step("Plan is on by default, and can be toggled", async () => {
    await expect(app.button("Plan")).toHaveAttribute("aria-pressed", "true");
    await app.button("Act").click();
    await expect(page.getByText("Planning", { exact: true })).toBeHidden();
    await app.button("Plan").click();
    await expect(page.getByText("Planning", { exact: true })).toBeVisible();
    await expect(page.getByText("Changes are locked until you approve a plan.")).toBeVisible();
  });

  await test.step("a request gives look-ups, a plan and a preview", async () => {
    await app.say("make me a sales dashboard");
    await expect(app.conversation.getByRole("heading", { name: /^Plan ready · ([4-9]|10) steps$/ })).toBeVisible();
    await expect(app.panel).toContainText("Version 1");
    await expect(page.getByText("Nothing is built yet.")).toBeVisible();
    await expect(app.figure("Total sales")).toContainText("884K");

    await app.button(/^Inspected orders.csv/).click();
    await app.button(/^Profiled/).click();
    await expect(app.conversation.locator(".findings")).toContainText("Region");
  });

  await test.step("a step expands, and points at its widget", async () => {
    await app.conversation.getByRole("button", { name: /^2 / }).click();
    const step = app.conversation.getByRole("button", { name: /^2\.1 / });
    await step.click();
    await expect(step).toHaveAttribute("aria-expanded", "true");
    await expect(app.conversation.locator(".step-detail")).toContainText("Total sales");
    await expect(page.locator("figure.pointed")).toHaveAccessibleName("Total sales");
  });

  await test.step("the full plan has the rationale and the sketch", async () => {
    await app.button("View full plan").click();
    const dialog = page.getByRole("dialog", { name: "Full plan" });
    await expect(dialog.getByRole("heading", { name: "Rationale" })).toBeVisible();
    await expect(dialog.getByRole("list", { name: "Layout sketch" }).getByRole("listitem")).toHaveCount(await app.figures.count());
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  });

  await test.step("a revision waits through a reload", async () => {
    await app.revise("show sales by region, and add a pie chart of sales by city");
    await expect(app.panel).toContainText("Version 2");
    await expect(app.conversation.getByText(/^(added|changed)$/).first()).toBeVisible();
    await page.reload();
    await expect(app.panel).toContainText("Version 2");
    await expect(app.conversation).not.toContainText("Review round");
  });

  const pie = app.figures.filter({ hasText: "the rest as Other" }).filter({ hasText: "Sales by city" });
  await test.step("approval runs it, and a failed round is repaired", async () => {
    await app.button("Approve & Execute").click();
    await expect(app.button("Act")).toHaveAttribute("aria-pressed", "true");
    await expect(app.panel).toBeHidden();
    await expect(page.getByRole("region", { name: "Review round 1" })).toContainText("1 check failed");
    await expect(app.conversation.getByRole("heading", { name: /^Re-planned step/ })).toBeVisible();
    await expect(page.getByRole("region", { name: "Review round 2" })).toContainText("All checks passed");
    await expect(page.getByRole("region", { name: "Progress" })).toContainText(/(\d+)\/\1/);
    await expect(pie.getByRole("button", { name: /^Other/ })).toHaveCount(1);
    await expect(page.getByText("Checked", { exact: true })).toHaveCount(await app.figures.count());
  });

  const margin = (region?: string) => {
    const keep = (order: { channel: string; region: string }) => order.channel === "Web" && (!region || order.region === region);
    return new RegExp(`^Web: ${((100 * total("profit", keep)) / total("sales", keep)).toFixed(1)}\\d*%`);
  };
  await test.step("a click on a bar filters the rest", async () => {
    await expect(app.mark(/margin by channel/i, "Web")).toHaveAccessibleName(margin());
    await app.mark("Sales by region", "West").click();
    await expect(app.figure("Total sales").getByTitle(sales((order) => order.region === "West"))).toBeVisible();
    await expect(app.figure("Total sales")).toContainText("Checked unfiltered");
    await expect(app.mark(/margin by channel/i, "Web")).toHaveAccessibleName(margin("West"));
    await expect(app.mark("Sales by region", "East")).toHaveAccessibleName(`East: ${sales((order) => order.region === "East")}`);
    await expect(page.getByText("orders.csv · 105 of 420 rows")).toBeVisible();
    await app.button("Region: West. Remove").click();
    await expect(app.figure("Total sales")).toContainText("884K");
  });
});
