import type { Locator } from "@playwright/test";

import { type App, expect, test } from "../support/app";

// Ann and Bob start in January, Cy and Dee in February, Eve in April. Order 11 has no customer.
const ORDERS = `Order ID,Customer,Placed,Sent,Region,Product ID,Item,Sales
1,Ann,2024-01-01,2024-01-03,North,P1,Green tea,100
2,Bob,2024-01-20,2024-01-21,South,P2,Coffee,40
3,Ann,2024-01-25,2024-01-29,North,P2,Coffee,70
4,Ann,2024-02-10,2024-02-19,North,P3,Cocoa,30
5,Cy,2024-02-11,2024-02-12,South,P3,Cocoa,90
6,Dee,2024-02-28,2024-03-01,South,P1,Green tea,20
7,Cy,2024-03-05,2024-03-15,South,P2,Coffee,15
8,Ann,2024-04-02,2024-04-03,North,P1,Green tea,50
9,Bob,2024-04-09,2024-04-12,South,P3,Cocoa,60
10,Eve,2024-04-30,2024-05-02,North,P3,Cocoa,25
11,,2024-03-15,2024-03-16,North,P2,Coffee,45`;

const PRODUCTS = "Product ID,Name,Price\nP1,Green tea,4\nP2,Coffee,5\nP3,Cocoa,3\nP4,Chai,6\nP5,Mate,7";
const BUDGET = "Area,Budget\nNorth,400\nSouth,180";

/** The side panel. A pair is a field and what to put in it, and a lone name is a button or a box to press. */
class Editor {
  readonly panel: Locator;

  constructor(private readonly app: App) {
    this.panel = app.page.getByRole("complementary");
  }

  field(name: string): Locator {
    return this.panel.getByLabel(name, { exact: true }).and(this.panel.locator("input, select")).last();
  }

  async set(...steps: (string | RegExp | [string, string])[]): Promise<void> {
    for (const step of steps) {
      if (!Array.isArray(step)) {
        const name = { name: step, exact: true };
        await this.panel.getByRole("button", name).or(this.panel.getByRole("checkbox", name)).last().click();
      } else if (await this.field(step[0]).evaluate((field) => field.tagName === "SELECT")) {
        await this.field(step[0]).selectOption({ label: step[1] });
      } else {
        await this.field(step[0]).fill(step[1]);
        await this.field(step[0]).blur();
      }
    }
  }

  async add(...steps: Parameters<Editor["set"]>): Promise<Locator> {
    await this.app.button("Add widget").click();
    return this.save(...steps);
  }

  async save(...steps: Parameters<Editor["set"]>): Promise<Locator> {
    await this.set(...steps, ["Title", "Answer"], "Save");
    await expect(this.app.button("Save")).toBeHidden();
    return this.app.figure("Answer");
  }

  async reopen(chosen: Record<string, string>): Promise<void> {
    await this.app.menu("Answer", "Edit");
    for (const [name, words] of Object.entries(chosen)) await expect(this.field(name).locator("option:checked")).toHaveText(words);
  }
}

async function editorOn(app: App, files: Record<string, string> = {}): Promise<Editor> {
  await app.add({ "orders.csv": ORDERS, ...files });
  await app.act("total sales");
  return new Editor(app);
}

async function expectRows(figure: Locator, rows: string[]): Promise<void> {
  const read = (all: Element[]) => all.map((row) => Array.from(row.children, (cell) => cell.textContent).join(" | "));
  await expect.poll(() => figure.locator("tbody tr, tfoot tr").evaluateAll(read)).toEqual(rows);
}

async function expectMarks(figure: Locator, names: string[]): Promise<void> {
  const read = (all: Element[]) => all.map((mark) => mark.getAttribute("aria-label"));
  await expect.poll(() => figure.locator(".hit").evaluateAll(read)).toEqual(names);
}

test("a retention triangle, whose cells filter nothing and whose period can change", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(["Kind", "Retention triangle"], ["Period", "Month"]);
  await expectMarks(figure, [
    "January 2024 · first month: 100.0%",
    "January 2024 · 1 month later: 50.0%",
    "January 2024 · 2 months later: 0.0%",
    "January 2024 · 3 months later: 100.0%",
    "February 2024 · first month: 100.0%",
    "February 2024 · 1 month later: 50.0%",
    "February 2024 · 2 months later: 0.0%",
    "April 2024 · first month: 100.0%",
  ]);

  await app.mark("Answer", "January 2024 · 3 months later").click();
  await expect(app.figure("Total sales")).toContainText("545");
  await expect(app.button("Clear")).toBeHidden();
  await figure.getByRole("button", { name: "Source rows" }).click();
  await expect(app.cells(app.dialog, 3)).toHaveText(["Ann", "Bob"]);
  await app.page.keyboard.press("Escape");

  await editor.reopen({ Kind: "Retention triangle", Customer: "Customer", Date: "Placed" });
  await editor.save(["Period", "Quarter"], ["Cells show", "Number of customers"]);
  await expect(figure.locator(".hit")).toHaveCount(3);
  await expect(figure.locator(".hit").first()).toHaveAccessibleName(/^Q1 2024 · first quarter: 4$/);
  await expect(figure.locator(".hit").nth(1)).toHaveAccessibleName(/^Q1 2024 · 1 quarter later.*: 2$/);
});

test("a filter on the date hides a cohort's first month, and leaves it its size", async ({ app }) => {
  const editor = await editorOn(app);
  await editor.add(["Kind", "Retention triangle"], ["Period", "Month"], "Add a filter", ["Only where", "Placed"], ["From", "2024-02-01"]);
  await expect(app.mark("Answer", "January 2024 · 1 month later")).toHaveAccessibleName(/: 50.0%$/);
  await expect(app.mark("Answer", "January 2024 · first month")).toBeHidden();
});

test("new against returning customers follows its period, as a table too", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(["Kind", "New against returning"], ["Period", "Month"]);
  await expect(app.mark("Answer", "February 2024")).toHaveAccessibleName(/New 2.*Returning 1/);
  await expect(app.mark("Answer", "April 2024")).toHaveAccessibleName(/New 1.*Returning 2/);
  await app.mark("Answer", "April 2024").click();
  await expect(app.figure("Total sales")).toContainText("135");
  await expect(app.button("Drill to days")).toBeHidden();
  await app.button("Clear").click();

  await editor.reopen({ Kind: "New against returning" });
  await editor.save(["Kind", "Table"], ["Period", "Quarter"]);
  await expect(app.cells(figure, 3)).toHaveText(["4", "0", "1", "2"]);
});

test("the top two in each region, as bars and as a table", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(["Group by", "Region"], "Add a grouping", ["Group by 2", "Item"], "Add more…", /^Keep the top/, ["How many", "2"]);
  await expectMarks(figure, ["North · Green tea: 150", "North · Coffee: 115", "South · Cocoa: 150", "South · Coffee: 55"]);
  await editor.reopen({ Keep: "The top", Within: "Each Region" });
  await editor.save(["Kind", "Table"], ["Keep", "The bottom"], ["How many", "1"], "Totals");
  await expectRows(figure, ["North | Cocoa | 55", "South | Green tea | 20", "Total of these |  | 75"]);
});

test("groups are kept by a number, or by their region's average", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(["Kind", "Table"], ["Group by", "Customer"], "Add more…", /^Keep groups/, ["Number", "100"]);
  await expectRows(figure, ["Ann | 250", "Cy | 105"]);
  await editor.reopen({ Is: "over", "Compared with": "A number" });
  await editor.save(["Group by", "Region"], "Add a grouping", ["Group by 2", "Item"], ["Compared with", "Its region’s average"]);
  // North's three items average 106.67, and South's 75.
  await expectRows(figure, ["North | Coffee | 115", "North | Green tea | 150", "South | Cocoa | 150"]);
  await figure.getByRole("button", { name: "How was this computed?" }).click();
  await expect(app.dialog).toContainText("the sum of Sales is over its average over the groups of the same Region");
});

test("any of a text test and a list of values, and then none of them", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(
    ["Kind", "Headline figure"],
    "Add a filter",
    ["Only where", "Item"],
    ["Test", "contains"],
    ["Letters", "TEA"],
    ["Only where", "Any of several…"],
    "Add a condition",
    ["Or", "Customer"],
    "Bob",
  );
  await expect(figure.locator(".figure")).toHaveText("270");
  await editor.reopen({ "Only where": "Any of these", Either: "Item", Or: "Customer" });
  await expect(editor.field("Letters")).toHaveValue("TEA");
  await editor.save(["Only where", "None of these"]);
  await expect(figure.locator(".figure")).toHaveText("275");
});

test("a moving average waits for enough months, unless told otherwise", async ({ app }) => {
  const editor = await editorOn(app);
  // The months sell 210, 140, 60 and 135.
  const figure = await editor.add(["Kind", "Table"], ["Group by", "Placed"], "More for measure", ["Show as", "Moving average"], ["Over how many months", "2"]);
  await expect(figure.getByRole("columnheader").last()).toHaveText("2-month moving average of sales");
  await expect(app.cells(figure, 2)).toHaveText(["—", "175.00", "100.00", "97.50"]);
  await editor.reopen({ "Show as": "Moving average" });
  await editor.save("Use the months that there are at the start");
  await expect(app.cells(figure, 2).first()).toHaveText("210.00");
});

test("products that were never ordered, and those never ordered in bulk", async ({ app }) => {
  const editor = await editorOn(app, { "products.csv": PRODUCTS });
  const figure = await editor.add(["Data", "products"], ["Kind", "Table"], ["Group by", "Name"], ["Sort", "In order"], "Add more…", /^Has no row in orders/);
  await expect(app.cells(figure, 1)).toHaveText(["Chai", "Mate"]);
  await editor.reopen({ "Only where": "Rows in orders", Test: "has no row there" });
  await editor.save("Add a condition", ["Counting rows where", "Sales"], ["Number", "90"]);
  await expect(app.cells(figure, 1)).toHaveText(["Chai", "Coffee", "Mate"]);
});

test("sales over a budget that names its regions otherwise", async ({ app }) => {
  const editor = await editorOn(app, { "budget.csv": BUDGET });
  const figure = await editor.add(
    ["Kind", "Table"],
    ["Group by", "Region"],
    "More for measure",
    /^Divide by/,
    "More for other measure",
    /^Take it from other data/,
    ["In budget, Region is", "Area"],
    ["Format", "12.3%"],
  );
  await expectRows(figure, ["South | 125.0%", "North | 80.0%"]);
  await editor.reopen({ "Taken from": "budget", "Other measure": "Budget", Arithmetic: "divided by" });
});

test("days to send in buckets, and the customers who reach a figure", async ({ app }) => {
  const editor = await editorOn(app);
  const figure = await editor.add(["Kind", "Table"], "Add more…", /^Time between/, ["Group by", "Days from placed to sent"], ["Measure", "Rows"]);
  await expectRows(figure, ["0 to under 7 | 9", "7 to under 14 | 2"]);
  await editor.reopen({ From: "Placed", To: "Sent", "Counted in": "Days" });
  await editor.save(["Kind", "Headline figure"], ["Measure", "Sales"], "More for measure", /^Count those/, ["Figure", "99"]);
  await expect(figure.locator(".figure")).toHaveText("3");
});

test("what the form has no fields for is told in words, kept, and can be removed", async ({ app, page }) => {
  const editor = await editorOn(app);
  const address = new URL(`/api/v1/dashboards/${new URL(page.url()).searchParams.get("d") ?? ""}`, page.url()).href;
  const state = (await (await page.request.get(address)).json()) as { dashboard: { widgets: { query: object }[] } };
  const [old] = state.dashboard.widgets;
  const doubled = { formula: { operator: "multiply", left: { column: "Sales" }, right: { number: 2 } } };
  const query = { ...old?.query, filters: [{ compare: { left: doubled, is: "greater", right: { number: 150 } } }] };
  const widget = { ...old, id: "made", title: "Answer", query, layout: { x: 0, y: 2, w: 4, h: 2 } };
  await expect(await page.request.post(`${address}/edits`, { data: { operations: [{ op: "add_widget", widget }] } })).toBeOK();

  await editor.reopen({ Aggregate: "Sum" });
  await expect(editor.panel).toContainText("Only where (Sales × 2) is over 150");
  const figure = await editor.save(["Aggregate", "Average"]);
  await expect(figure.locator(".figure")).toHaveText("95");
  await editor.reopen({ Aggregate: "Average" });
  await editor.save("Remove condition 1");
  await expect(figure.locator(".figure")).toHaveText("49.55");
});

test("a column is written as a length of time, and its form remembers the unit", async ({ app }) => {
  await editorOn(app);
  await app.button("Data").click();
  await app.submit("Edit Sales", { Format: "A length of time", "Counted in": "minutes" });
  await app.button("Dashboard").click();
  await expect(app.figure("Total sales")).toContainText("9 h 5 min");
  await app.button("Data").click();
  await app.button("Edit Sales").click();
  await expect(app.dialog.getByLabel("Counted in").locator("option:checked")).toHaveText("minutes");
});

test("the first widget can be made by hand, and a daily average can count a group's empty days", async ({ app }) => {
  await app.add({ "orders.csv": ORDERS });
  await app.button("Or make a widget yourself").click();
  const editor = new Editor(app);
  await editor.set(["Kind", "Table"], ["Measure", "Sales"], ["Group by", "Region"], "More for measure", /^Summarise at a finer grain/);
  await editor.set(["For each", "Sent"]);
  await expect(editor.field("Of length").locator("option:checked")).toHaveText("Day");
  await editor.set(["Of length", "Month"]);
  // Orders were sent in five months. The North's 320 fall in all of them, and the South's 225 in four.
  await expectRows(await editor.save(), ["North | 64.00", "South | 56.25"]);
  await editor.reopen({});
  await expectRows(await editor.save("More for measure", /^Count empty periods as zero/), ["North | 64", "South | 45"]);
});
