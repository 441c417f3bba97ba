export interface Order {
  id: string;
  date: string;
  region: string;
  channel: string;
  city: string;
  sales: number;
  profit: number;
}

const pick = (choices: string[], n: number): string => choices[n % choices.length] ?? "";
const twoDigits = (n: number): string => String(n).padStart(2, "0");

/** 420 orders of 2024 in 210 cities. Order n sells 10n, so sales total 884,100. */
export const orders: Order[] = Array.from({ length: 420 }, (_, index) => {
  const n = index + 1;
  const city =
    pick(["Ash", "Bur", "Cal", "Dun", "Elm", "Far", "Gil"], n) +
    pick(["a", "e", "i", "o", "u"], n) +
    pick(["ton", "ford", "wick", "by", "mere", "holt"], n);
  return {
    id: `A-${n}`,
    date: `2024-${twoDigits((n % 12) + 1)}-${twoDigits((n % 28) + 1)}`,
    region: pick(["North", "South", "East", "West"], n),
    channel: pick(["Shop", "Web", "Phone"], n),
    city,
    sales: 10 * n,
    profit: (n % 9) * 7 - 5,
  };
});

export function csv(rows: Order[] = orders): string {
  return ["Order ID,Date,Region,Channel,City,Sales,Profit", ...rows.map((row) => Object.values(row).join(","))].join("\n");
}

export function total(column: "sales" | "profit", keep: (order: Order) => boolean = () => true): number {
  return orders.filter(keep).reduce((sum, order) => sum + order[column], 0);
}

/** Total sales, as the app writes them. */
export function sales(keep?: (order: Order) => boolean): string {
  return total("sales", keep).toLocaleString("en-US");
}
