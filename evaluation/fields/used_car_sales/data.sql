-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, pick(i, 'car', ['Toyota Corolla', 'Ford F-150', 'Honda Civic', 'Toyota RAV4', 'Chevrolet Silverado', 'Honda CR-V', 'Ford Escape', 'Nissan Altima', 'Subaru Outback', 'Kia Sorento', 'Chevrolet Malibu', 'BMW X3']) AS car,
  split_part(car, ' ', 1) AS make, split_part(car, ' ', 2) AS model,
  CASE WHEN model IN ('F-150', 'Silverado') THEN 'Pickup' WHEN model IN ('Corolla', 'Civic', 'Altima', 'Malibu') THEN 'Sedan' WHEN model = 'Outback' THEN 'Wagon' ELSE 'SUV' END AS body,
  n(i, 'year', 2014, 2022) AS model_year, (2023 - model_year) * n(i, 'miles', 7000, 15000) AS miles,
  pick(i, 'lot', ['Eastgate', 'Riverbend', 'Airport Road', 'Millbrook']) AS lot,
  DATE '2023-01-01' + n(i, 'sold', 0, 730) AS sold, sold - 3 - floor(pow(u(i, 'aged'), 2) * 125)::INT AS acquired,
  round((CASE body WHEN 'Pickup' THEN 36000 WHEN 'Sedan' THEN 22000 ELSE 29000 END) * pow(0.9, 2023 - model_year) * (0.85 + 0.3 * u(i, 'cost')))::INT AS cost,
  round(cost * (1.14 + 0.14 * u(i, 'ask')), -2)::INT - 5 AS asking,
  pick(i, 'pay', ['Finance', 'Cash', 'Outside Lien']) AS pay
FROM range(1, 2241) t(i);

COPY (
  SELECT 'U' || (41000 + i) AS StockNo, 'C' || n(i, 'buyer', 10000, 15000) AS CustomerNo, acquired AS AcquiredDate, sold AS SoldDate,
    make AS Make, model AS Model, model_year AS ModelYear, body AS BodyStyle, miles AS Odometer,
    pick(i, 'source', ['Trade-In', 'Auction', 'Lease Return', 'Street Purchase']) AS AcquisitionSource, lot AS Store,
    pick(i, 'rep', ['Dara Quill', 'Milo Fenwick', 'Tess Harrowby', 'Omar Brightly', 'June Calloway', 'Rafe Lindell', 'Nina Thorsby', 'Cal Winslade', 'Ivy Marchant']) AS Salesperson,
    CASE WHEN u(i, 'nolead') > 0.04 THEN pick(i, 'lead', ['Website', 'Walk-In', 'Marketplace', 'Referral', 'Phone']) END AS LeadSource,
    cost AS PurchaseCost, n(i, 'recon', 120, 1900) AS ReconCost, asking AS ListPrice, asking - 25 * n(i, 'off', 0, 55) AS SalePrice,
    pay AS DealType, CASE WHEN pay = 'Finance' THEN round(4.9 + 9 * u(i, 'apr'), 2) END AS APR,
    CASE WHEN model_year >= 2018 AND u(i, 'cpo') < 0.5 THEN 'Yes' ELSE 'No' END AS IsCertified,
    CASE WHEN u(i, 'vsc') < (CASE pay WHEN 'Finance' THEN 0.5 ELSE 0.2 END) THEN 'Yes' ELSE 'No' END AS WarrantySold
  FROM base ORDER BY sold, i
) TO 'deals.csv';
