import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "../support/app";

test("the sample and an example request lead to a checked dashboard, accessibly", async ({ app, page }) => {
  const expectAccessible = async () => {
    const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  };
  await expect(page.getByText("Drop files here")).toBeVisible();
  await expectAccessible();
  await app.button("Try the sample").click();
  await expect(app.conversation).toContainText("(synthetic)");
  await expectAccessible();

  await page.getByRole("group", { name: "Example requests" }).getByRole("button").first().click();
  await app.button("Approve & Execute").click();
  await expect(page.getByRole("region", { name: "Review round 1" })).toContainText("All checks passed");
  await expect(app.figures.first()).toContainText("Checked");
  await expect(page.getByText("Checked", { exact: true })).toHaveCount(await app.figures.count());
  await expectAccessible();
});

test("a dropped file is added", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["Team,Points\nRed,3\nBlue,5\n"], "league.csv"));
    return transfer;
  });
  await page.getByText("Drop files here").dispatchEvent("drop", { dataTransfer });
  await expect(app.conversation).toContainText("Added league.csv: 2 rows, 2 columns");
});

test("a file that cannot be read says why, and changes nothing", async ({ app, page }) => {
  await app.choose("Choose files", { "report.xlsx": "PK\u0003\u0004 cut short" });
  await expect(page.getByRole("alert")).toContainText("report.xlsx");
  await page.reload();
  await expect(page.getByText("Drop files here")).toBeVisible();
});

test("markup in a file stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.add({ "<b>teams.csv": `Team,Points,<b>"Note"\n${markup},3,a\n</svg><i>Blue,5,b\n${markup},4,c\nRed,1,d\nRed,1,e\n` });
  await app.act("total points by team as a bar chart");
  await app.mark(/by team/, markup).click();
  await expect(page.getByRole("tooltip")).toContainText(markup);
  await expect(app.button(`Team: ${markup}. Remove`)).toBeVisible();
  await app.act('rename it to "<i>Table"');
  await expect(app.figure("<i>Table")).toBeVisible();
  await expect(page.locator(".stage, .sidebar").locator("img, b, i")).toHaveCount(0);
  await app.button("Data").click();
  await expect(app.stage).toContainText('<b>"Note"');
  await expect(page.locator(".stage, .sidebar").locator("img, b, i")).toHaveCount(0);
});
