CREATE TABLE depots AS
SELECT i + 1 AS Depot_ID,
    ['Bristol', 'Exeter', 'Leicester', 'Stoke', 'Hull', 'Preston'][i + 1] AS Depot_Name,
    ['South West', 'Midlands', 'North'][i // 2 + 1] AS Region
FROM range(6) t(i);

CREATE TABLE equipment AS
SELECT 'EQ' || (200 + i) AS Asset_ID,
    ['Mini Excavator', 'Site Dumper', 'Skid Steer', 'Scissor Lift', 'Boom Lift', 'Scaffold Tower', 'Diesel Generator', 'Lighting Tower', 'Air Compressor',
        'Plate Compactor', 'Twin Drum Roller', 'Trench Rammer', 'Concrete Breaker', 'Core Drill', 'Floor Saw'][i % 15 + 1] AS Equipment_Name,
    ['Earthmoving', 'Access', 'Power', 'Compaction', 'Tools'][i % 15 // 3 + 1] AS Category,
    pick(['Korvald', 'Takumi', 'Brunner', 'Aldridge', 'Voltek'], u(i, 'make')) AS Manufacturer,
    2016 + below(7, u(i, 'year')) AS Year_Built,
    round([24000, 19000, 9000, 6000, 1500][i % 15 // 3 + 1] * (0.7 + 0.6 * u(i, 'cost')))::INT AS Purchase_Cost
FROM range(120) t(i);

CREATE TABLE draws AS
SELECT i,
    i % 120 AS asset,
    below(48, u(i, 'customer') ** 1.5) AS customer,
    DATE '2023-01-02' + 36 * (i // 120)::INT + below(10, u(i, 'day')) + below(36, u(asset, 'phase')) AS went,
    1 + below(18, u(i, 'days') ** 1.8) AS booked,
    booked + CASE WHEN u(i, 'late') < 0.2 THEN 1 + below(7, u(i, 'over')) ELSE 0 END AS kept,
    went + kept <= DATE '2024-12-31' AS back,
    round([125, 105, 65, 48, 27][asset % 15 // 3 + 1] * (0.8 + 0.4 * u(i, 'rate')), 2) AS rate
FROM range(2520) t(i) WHERE u(i, 'hired') < 0.6 + 0.35 * u(asset, 'popular') AND went <= DATE '2024-12-31';

COPY (
    SELECT 'H' || (81000 + row_number() OVER (ORDER BY went, i)) AS Hire_No,
        'EQ' || (200 + asset) AS Asset_ID,
        1 + below(6, u(asset, 'depot') ** 1.2) AS Depot_ID,
        ['Ackroyd', 'Bellamy', 'Cotter', 'Dray', 'Elphick', 'Frome', 'Gault', 'Hibbert', 'Inman', 'Jarvis', 'Keel', 'Lusby'][customer % 12 + 1]
            || ' ' || ['Homes', 'Civils', 'Landscapes', 'Events'][customer // 12 + 1] AS Customer_Name,
        ['Housebuilder', 'Civil Engineering', 'Landscaper', 'Events'][customer // 12 + 1] AS Customer_Type,
        went AS Date_Out,
        went + booked AS Date_Due,
        CASE WHEN back THEN went + kept END AS Date_Returned,
        rate AS Daily_Rate,
        round(rate * CASE WHEN back THEN kept ELSE booked END, 2) AS Hire_Charge,
        CASE WHEN u(i, 'deliver') < 0.6 THEN 35 + 5 * below(20, u(i, 'haul')) ELSE 0 END AS Delivery_Fee,
        CASE WHEN u(i, 'waiver') < 0.45 THEN 'Yes' ELSE 'No' END AS Waiver_Taken,
        CASE WHEN back THEN CASE WHEN u(i, 'state') < 0.09 THEN 'Damaged' WHEN u(i, 'state') < 0.27 THEN 'Dirty' ELSE 'Good' END END AS Return_Condition,
        CASE WHEN Return_Condition = 'Damaged' THEN round(40 + 900 * u(i, 'repair') ** 2, 2) END AS Repair_Cost
    FROM draws ORDER BY went, i
) TO 'hires.csv';
COPY equipment TO 'equipment.csv';
COPY depots TO 'depots.csv';
