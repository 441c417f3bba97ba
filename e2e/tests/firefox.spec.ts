import { writeFile } from "node:fs/promises";

// Playwright needs commands that Debian's Firefox lacks.
import { launch, type Page } from "puppeteer-core";

import { expect, test as base } from "../support/app";
import { csv, sales } from "../support/orders";

const TOTAL = "figure[aria-label='Total sales']";
const mark = (key: string): string => `figure[aria-label='Sales by region'] [aria-label^='${key}: ']`;
const salesIn = (region: string): string => sales((order) => order.region === region);

const test = base.extend<{ firefox: Page }>({
  firefox: async ({ app }, use) => {
    await app.page.goto("about:blank");
    const browser = await launch({ browser: "firefox", executablePath: process.env.CHALKLINE_FIREFOX });
    await use(await browser.newPage());
    await browser.close();
  },
});

test("the main flow works in Firefox", async ({ app, firefox: page }) => {
  const file = `${app.server.folder}/orders.csv`;
  await writeFile(file, csv());
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  const expectText = (selector: string, text: string): Promise<void> =>
    expect.poll(() => page.$$eval(selector, (found) => found.map((one) => one.textContent).join())).toContain(text);
  const press = (name: string): Promise<void> => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
  const send = async (box: string, text: string): Promise<void> => {
    await page.locator(box).click();
    await page.keyboard.type(`${text}\n`);
  };

  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(app.server.url);
  const picker = await page.waitForSelector("input[type=file]");
  await picker?.uploadFile(file);
  await expectText(".conversation", "Added orders.csv");
  await send("textarea[aria-label=Message]", "total sales; sales by region");
  await expectText(".sidebar", "Version 1");
  await send("[placeholder^='What should change']", "add sales by month");
  await expectText(".sidebar", "Version 2");
  await press("Approve & Execute");
  await expectText("figure[aria-label='Sales by month']", "Checked");
  await expectText(".conversation .report", "Done");

  await page.locator(mark("East")).click();
  await expectText(TOTAL, salesIn("East"));
  await press("Source rows");
  await expectText("dialog .totals", salesIn("East"));
  await page.keyboard.press("Escape");
  await page.evaluate(() => history.back());
  await expectText(TOTAL, "884,100");

  await page.$eval(mark("West"), (found) => (found as SVGElement).focus());
  await page.keyboard.press("Enter");
  await expectText(TOTAL, salesIn("West"));
  expect(await page.evaluate(() => document.activeElement?.ariaLabel)).toContain("West: ");
  expect(faults).toEqual([]);
});
