import { expect, test } from "../support/app";

const header = "Date,Team,Sales,Cost\n";
const may = "2024-05-02,Red,10,1\n2024-05-20,Blue,20,2\n";
const june = "2024-06-03,Red,400,4\n2024-06-21,Blue,800,8\n";

test.beforeEach(async ({ app }) => {
  await app.add({ "may.csv": header + may });
  await app.act("total sales; total cost");
  await app.button("Data").click();
});

test("an append catches rows that are already there", async ({ app }) => {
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
