import { expect, test } from "../support/app";

// Each month has 1% more than the last. Together they have 37,980, and the last has 3,330.
const steady = (name: string): string =>
  Array.from({ length: 12 }, (_, n) => {
    const month = `2024-${String(n + 1).padStart(2, "0")}`;
    return `${month},A,${String(1000 + 10 * n)}\n${month},B,${String(2000 + 20 * n)}\n`;
  }).reduce((text, rows) => text + rows, `Month,Depot,${name}\n`);

test("the Data view says what a row is and how a number adds up, and both can be overruled", async ({ app }) => {
  await app.add({ "depots.csv": steady("Stock") });
  const stock = app.stage.getByRole("row", { name: /^Stock/ });
  await expect(app.stage).toContainText("Each row is one Depot and Month.");
  await expect(stock).toContainText("Total at the last Month");
  await expect(stock).toContainText("Each value is close to the one before");

  await app.submit("Edit Stock", { "How it adds up": "An amount: added up everywhere" });
  await expect(stock).toContainText("You said so.");
  await app.submit("Change what a row is", { "One row is one": "audit" });
  await app.act("total stock; how many audits");
  await expect(app.figures).toContainText(["37,980", "24"]);
});

test("a doubt about meaning is on the card, and its button changes the figure", async ({ app }) => {
  await app.add({ "depots.csv": steady("Parcels") });
  await app.act("total parcels");
  await expect(app.figures).toContainText("3,330");
  await expect(app.stage).toContainText("Partly checked");
  await app.stage.getByRole("button", { name: "Add it up" }).click();
  await expect(app.figures).toContainText("37,980");
});
