import { type App, expect, test } from "../support/app";

const header = "Date,Team,Sales,Cost\n";
const may = "2024-05-02,Red,10,1\n2024-05-20,Blue,20,2\n";
const june = "2024-06-03,Red,400,4\n2024-06-21,Blue,800,8\n";

async function buildOnMay(app: App): Promise<void> {
  await app.add({ "may.csv": header + may });
  await app.act("total sales; total cost");
  await app.button("Data").click();
}

test("an append catches rows that are already there", async ({ app }) => {
  await buildOnMay(app);
  await app.choose("Append file", { "june.csv": header + may + june });
  await expect(app.stage.getByRole("alert")).toContainText("already");
  await expect(app.stage).toContainText("2 rows, 4 columns");
  await app.button("Add only the new rows").click();
  await expect(app.stage).toContainText("4 rows, 4 columns");
  await app.button("Dashboard").click();
  await expect(app.figure("Total sales")).toContainText("1,230");
  await expect(app.figure("Total sales")).toContainText("Checked");
});

test("a renamed column stops only its own widget, until the proposed repair", async ({ app }) => {
  await buildOnMay(app);
  await app.choose("Replace file", { "june.csv": header.replace("Sales", "Net Sales") + june });
  await expect(app.conversation).toContainText("Replaced");
  await app.button("Dashboard").click();
  await expect(app.figure("Total cost")).toContainText("12");
  await expect(app.figure("Total sales").getByRole("alert")).toContainText("Sales");
  await expect(app.figure("Total sales")).not.toContainText(/30|Checked/);

  await app.stage.getByRole("button", { name: /Net Sales/ }).click();
  await expect(app.figure("Total sales")).toContainText("1,200");
  await expect(app.figure("Total sales")).toContainText("Checked");
});

test("changed rows are matched by their key, and the newer one can be kept", async ({ app }) => {
  await app.add({ "march.csv": "Order ID,Status,Sales\nA-1,Sent,10\nA-2,Open,20\n" });
  await app.act("total sales");
  await app.button("Data").click();
  await app.choose("Append file", { "april.csv": "Order ID,Status,Sales\nA-2,Sent,25\nA-3,Open,400\n" });
  await expect(app.page.getByRole("alert")).toContainText("Going by “Order ID”");
  await app.button("Keep the newer rows").click();
  await app.button("Dashboard").click();
  await expect(app.figure("Total sales")).toContainText("435");
});

test("a doubt about the dates is on the plan and the widget, one click from the other reading", async ({ app }) => {
  const days = Array.from({ length: 11 }, (_, day) => `1/${String(day + 1)}/2024,${String(day + 1)}\n`);
  await app.add({ "days.csv": `Date,Sales\n${days.join("")}` });
  await app.say("sales over time");
  const assumption = app.conversation.getByRole("listitem").filter({ hasText: "could be 2 January 2024" });
  await expect(assumption.getByRole("button", { name: "Read as month, day, year" })).toBeVisible();
  await app.figures.getByRole("button", { name: "Read as month, day, year" }).click();
  await expect(app.figure("Sales by day")).not.toContainText("could be");
  await expect(app.button("Approve & Execute")).toBeEnabled();
});
