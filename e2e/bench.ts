import { expect, type Locator, type Page, test } from "@playwright/test";

const CLICKS = 120;
const REST_MS = 500;

/** From the browser's own stamp on the click to the end of the first frame that shows the new numbers. */
async function clickToPainted(page: Page, mark: Locator, restMs: number): Promise<number> {
  const timer = await page.evaluateHandle(() => ({
    painted: new Promise<number>((resolve) => {
      let clicked = 0;
      addEventListener("click", (event) => (clicked = event.timeStamp), { capture: true, once: true });
      const watcher = new MutationObserver(() => {
        if (clicked === 0 || document.querySelector("figure[aria-busy=true]")) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => { resolve(performance.now() - clicked); }));
      });
      watcher.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    }),
  }));
  await mark.hover();
  await page.waitForTimeout(restMs);
  await page.mouse.down();
  await page.mouse.up();
  return timer.evaluate(({ painted }) => painted);
}

test("click to painted, and the size of the app", async ({ page }) => {
  const wasm = page.waitForEvent("requestfinished", (request) => request.url().endsWith(".wasm"));
  await page.goto(process.env.CHALKLINE_BENCH_PAGE ?? "");
  const { responseBodySize } = await (await wasm).sizes();
  const marks = page.getByRole("figure", { name: /returnflag|shipinstruct/i }).getByRole("button", { name: ": " });
  await expect(marks).toHaveCount(7);

  for (const restMs of [REST_MS, 0]) {
    const times: number[] = [];
    for (let click = 0; click < CLICKS; click++) times.push(await clickToPainted(page, marks.nth((click * 3) % 7), restMs));
    const [median, high] = [0.5, 0.95].map((share) => times.toSorted((a, b) => a - b)[Math.floor(CLICKS * share)]?.toFixed(0));
    console.log(`Click to painted, after a rest of ${String(restMs)} ms: ${String(median)} ms (95th ${String(high)} ms). Target: under 33 ms`);
  }
  console.log(`The wasm as sent: ${(responseBodySize / 1e6).toFixed(2)} MB. Target: under 1 MB`);
});
