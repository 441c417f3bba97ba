-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE sellers AS
SELECT 'S' || (10 + i) AS sellerId,
  ['Copper', 'Willow', 'Urban', 'Lucky', 'Polar', 'Velvet'][1 + i % 6] || ' ' || ['Goods', 'Trading', 'Supply', 'Works'][1 + i // 6] AS shopName,
  pick(i, 'tier', ['Standard', 'Silver', 'Gold']) AS sellerTier,
  pick(i, 'warehouse', ['Rotterdam', 'Leipzig', 'Lyon', 'Poznan']) AS warehouseCity,
  DATE '2019-01-01' + n(i, 'onboarded', 0, 1400) AS onboardedOn, (u(i, 'verified') < 0.7)::INT AS isVerified
FROM range(24) t(i);

CREATE TABLE listings AS
SELECT 'SKU-' || (1000 + i) AS sku,
  ['Classic', 'Compact', 'Deluxe', 'Eco', 'Pro'][1 + i // 18] || ' ' ||
  ['Headphones', 'Speaker', 'Charger', 'Kettle', 'Lamp', 'Skillet', 'Jacket', 'Scarf', 'Backpack', 'Puzzle', 'Robot', 'Kite', 'Tent', 'Yoga Mat', 'Racket', 'Serum', 'Shaver', 'Hair Dryer'][1 + i % 18] AS title,
  ['Electronics', 'Home', 'Fashion', 'Toys', 'Sports', 'Beauty'][1 + i % 18 // 3] AS category,
  pick(i, 'brand', ['Norda', 'Kivo', 'Altura', 'Zenmark', 'Bexley']) AS brand, n(i, 'grams', 80, 4200) AS weightGrams
FROM range(90) t(i);

CREATE TABLE buyers AS
SELECT 'B' || (3000 + i) AS buyerId, pick(i, 'country', ['Germany', 'France', 'Netherlands', 'Spain', 'Italy', 'Poland', 'Austria']) AS buyerCountry,
  pick(i, 'account', ['Personal', 'Personal', 'Business']) AS accountType,
  DATE '2020-01-01' + n(i, 'signup', 0, 1090) AS signupDate, (u(i, 'plus') < 0.3)::INT AS isPlusMember
FROM range(650) t(i);

COPY (
  SELECT 7100000 + i AS orderId, 'B' || (3000 + n(i, 'buyer', 0, 649)) AS buyerId,
    'S' || (10 + floor(pow(u(i, 'seller'), 1.4) * 24)::INT) AS sellerId, 'SKU-' || (1000 + n(i, 'sku', 0, 89)) AS sku,
    TIMESTAMP '2023-01-01' + to_days(floor(pow(u(i, 'day'), 0.85) * 731)::INT) + to_minutes(n(i, 'minute', 360, 1439)) AS placedAt,
    CASE WHEN u(i, 'status') < 0.06 THEN 'cancelled' WHEN u(i, 'status') < 0.15 THEN 'returned' ELSE 'delivered' END AS status,
    CASE WHEN status <> 'cancelled' THEN placedAt::DATE + n(i, 'ship', 0, 4) END AS shippedOn,
    shippedOn + n(i, 'transit', 1, 9) AS deliveredOn,
    pick(i, 'qty', [1, 1, 1, 2, 2, 3, 4]) AS qty,
    round(qty * n(sku, 'price', 9, 160) * (0.85 + 0.15 * u(i, 'markdown')), 2) AS orderValue,
    round(orderValue * (0.08 + 0.07 * u(sellerId, 'take')), 2) AS commission,
    pick(i, 'payment', ['card', 'paypal', 'klarna', 'bank transfer']) AS paymentType,
    pick(i, 'device', ['iOS', 'Android', 'Desktop']) AS device,
    CASE WHEN status <> 'cancelled' THEN pick(i, 'carrier', ['DHL', 'DPD', 'GLS', 'UPS']) END AS carrier,
    CASE WHEN u(i, 'coupon') < 0.22 THEN pick(i, 'code', ['WELCOME10', 'FLASH15', 'VIP5']) END AS couponCode,
    CASE WHEN status <> 'cancelled' AND u(i, 'reviewed') < 0.65 THEN pick(i, 'stars', [5, 5, 4, 4, 3, 2, 1]) END AS reviewScore
  FROM range(1, 3001) t(i)
) TO 'orders.csv';
COPY sellers TO 'sellers.csv';
COPY listings TO 'listings.csv';
COPY buyers TO 'buyers.csv';
