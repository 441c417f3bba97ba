-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE plot AS
SELECT i, 'F' || (101 + i) AS fieldId,
  ['Long', 'Top', 'Mill', 'Church', 'Brook', 'Barn', 'Far', 'Pond', 'Gorse', 'Windy'][1 + i % 10] || [' Meadow', ' Piece', ' Close', ' Ground', ' Acre', ' Bank'][1 + i // 10] AS fieldName,
  pick(i, 'farm', ['Hallow Farm', 'Greyling Estate', 'Tithe Farm', 'Redmire', 'Fenside']) AS farmName,
  pick(i, 'soil', ['Clay Loam', 'Sandy Loam', 'Silt', 'Chalk']) AS soilType, round(14 + 40 * u(i, 'area'), 1) AS fieldAreaHa,
  pick(i, 'tenure', ['Owned', 'Rented']) AS tenure, u(i, 'irrigated') < 0.35 AS isIrrigated, u(i, 'organic') < 0.22 AS isOrganic
FROM range(0, 60) t(i);

CREATE TABLE crop AS FROM (VALUES
  (1, 'WW1', 'Wheat', 'Aldous', 9.1, 195), (2, 'WW2', 'Wheat', 'Corvane', 8.4, 215), (3, 'BA1', 'Barley', 'Lark', 7.0, 170),
  (4, 'BA2', 'Barley', 'Maltby', 6.4, 200), (5, 'OR1', 'Oilseed Rape', 'Aurel', 3.6, 410), (6, 'OA1', 'Oats', 'Merrin', 5.8, 165),
  (7, 'BE1', 'Beans', 'Tundle', 4.1, 240), (8, 'PE1', 'Peas', 'Kestor', 3.5, 290)) t(k, cropCode, cropName, variety, typical, price);

-- Each field is cut in three blocks a season.
CREATE TABLE cut AS
SELECT i, i % 60 AS plot_no, 2019 + i // 180 AS season, pick(plot_no || '/' || season, 'crop', [1, 2, 3, 4, 5, 6, 7, 8]) AS crop_no,
  make_date(season, 7, 15) + n(plot_no || '/' || season, 'start', 0, 50) + n(i, 'block', 0, 4) AS cut_on,
  CASE WHEN crop_no IN (1, 2, 3, 5) THEN make_date(season - 1, 9, 5) ELSE make_date(season, 3, 1) END + n(plot_no || '/' || season, 'sown', 0, 40) AS sown_on
FROM range(0, 1080) t(i);

COPY (SELECT * EXCLUDE (i) FROM plot ORDER BY i) TO 'fields.csv';
COPY (SELECT cropCode, cropName, variety, CASE WHEN k = 5 THEN 'Oilseed' WHEN k > 6 THEN 'Pulse' ELSE 'Cereal' END AS cropGroup FROM crop ORDER BY k) TO 'crops.csv';
COPY (
  SELECT 50000 + c.i AS harvestId, fieldId, cropCode, season, sown_on AS sowingDate, cut_on AS harvestDate,
    round(fieldAreaHa * (0.28 + 0.05 * u(c.i, 'ha')), 2) AS harvestedHa,
    round(harvestedHa * typical * (0.7 + 0.3 * u(c.i, 'yield') + 0.25 * u(season, 'weather')) * CASE WHEN isOrganic THEN 0.72 ELSE 1 END, 2) AS grossTonnes,
    round(grossTonnes * (0.9 + 0.09 * u(c.i, 'loss')), 2) AS netTonnes,
    CASE WHEN u(c.i, 'tested') < 0.95 THEN round(12 + 9 * pow(u(c.i, 'wet'), 1.6), 1) END AS moisturePct,
    pick(c.i, 'grade', ['Standard', 'Premium', 'Feed', 'Feed', 'Standard', 'Rejected']) AS qualityGrade,
    coalesce(moisturePct > 16, false) AS wasDried, CASE WHEN wasDried THEN round(grossTonnes * (moisturePct - 14) * 2.8, 2) END AS dryingCost,
    round(price * (0.8 + 0.35 * u(season, 'market') + 0.1 * u(c.i, 'price')), 2) AS pricePerTonne,
    pick(c.i, 'operator', ['Col Hedder', 'Wyn Tarrow', 'Ada Fenn', 'Piet Loomis', 'Ros Garrick']) AS operatorName,
    pick(c.i, 'store', ['Main Shed', 'Silo 1', 'Silo 2', 'Co-op Store']) AS storageLocation
  FROM cut c JOIN plot ON plot.i = plot_no JOIN crop ON k = crop_no ORDER BY cut_on, harvestId
) TO 'harvests.csv';
