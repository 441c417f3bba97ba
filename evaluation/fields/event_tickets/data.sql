-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE events AS
SELECT 'EV' || (100 + i) AS "Event ID",
  ['Amber', 'Midnight', 'Paper', 'Velvet', 'Copper', 'Wild'][1 + i % 6] || ' ' || ['Lanterns', 'Harbour', 'Parade', 'Foxes', 'Orchard', 'Signals'][1 + (i - 1) // 6] AS "Event Name",
  pick(i, 'genre', ['Rock', 'Comedy', 'Theatre', 'Jazz', 'Family']) AS "Genre",
  ['Foundry Hall', 'The Glasshouse', 'Quayside Arena', 'Old Mill Stage'][1 + i % 4] AS "Venue",
  pick(i, 'promoter', ['Brightside Live', 'Tin Roof Presents', 'Northlight']) AS "Promoter",
  DATE '2024-04-01' + 9 * i::INT + n(i, 'date', 0, 6) AS "Event Date", [900, 650, 1800, 700][1 + i % 4] AS "Capacity"
FROM range(1, 37) t(i);

CREATE TABLE base AS
SELECT i, 'EV' || (101 + floor(pow(u(i, 'event'), 1.2) * 36)::INT) AS event,
  pick(i, 'tier', ['General Admission', 'Reserved', 'Early Bird', 'Student', 'VIP']) AS tier,
  pick(i, 'qty', [2, 1, 4, 3, 6]) AS qty,
  n(event, 'price', 24, 58) + CASE tier WHEN 'VIP' THEN 70 WHEN 'Reserved' THEN 14 WHEN 'Early Bird' THEN -6 WHEN 'Student' THEN -10 ELSE 0 END AS price,
  pick(i, 'channel', ['Web', 'Mobile App', 'Box Office', 'Reseller']) AS channel,
  CASE WHEN u(i, 'haspromo') < 0.22 THEN pick(i, 'promo', ['WELCOME', 'MEMBER', 'FLASH', 'RADIO']) END AS promo,
  CASE WHEN promo IS NULL THEN 0 ELSE round(qty * price * 0.15, 2) END AS discount,
  CASE WHEN channel = 'Box Office' THEN 0 ELSE round(qty * (1.5 + price * 0.06), 2) END AS fee,
  u(i, 'refund') < 0.06 AS refunded
FROM range(1, 3801) t(i);

COPY (
  SELECT 9100000 + i AS "Order Number", event AS "Event ID", 'B' || n(i, 'buyer', 1000, 3100) AS "Buyer ID",
    ("Event Date" - 1 - floor(pow(u(i, 'ahead'), 1.7) * 95)::INT)::TIMESTAMP + to_minutes(n(i, 'minute', 480, 1439)) AS "Purchased At",
    tier AS "Ticket Type", channel AS "Sales Channel", pick(i, 'pay', ['Credit Card', 'Debit Card', 'Wallet', 'Gift Voucher']) AS "Payment Method",
    qty AS "Ticket Quantity", price AS "Face Value", promo AS "Promo Code", discount AS "Discount Amount", fee AS "Booking Fee",
    qty * price - discount + fee AS "Order Total", CASE WHEN refunded THEN 'Yes' ELSE 'No' END AS "Refunded",
    CASE WHEN refunded THEN 0 WHEN u(i, 'scan') < 0.14 THEN n(i, 'came', 0, qty - 1) ELSE qty END AS "Tickets Scanned",
    CASE WHEN u(i, 'optin') < 0.41 THEN 'Yes' ELSE 'No' END AS "Marketing Opt In"
  FROM base JOIN events ON event = events."Event ID" ORDER BY "Purchased At", i
) TO 'orders.csv';
COPY events TO 'events.csv';
