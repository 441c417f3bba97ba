import { defineConfig } from "@playwright/test";

export default defineConfig({
  forbidOnly: true,
  workers: 1,
  // The tests run a debug build, sometimes on two busy cores.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHALKLINE_CHROMIUM,
      args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    },
  },
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "engines", testMatch: "engines.ts" },
    { name: "services", testMatch: "services.ts" },
    { name: "bench", testMatch: "bench.ts" },
    { name: "screenshot", testMatch: "screenshot.ts", use: { deviceScaleFactor: 1.5 } },
  ],
});
