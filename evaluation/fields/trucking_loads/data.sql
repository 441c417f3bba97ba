CREATE TABLE draws AS
SELECT i, DATE '2024-01-01' + below(640, u(i, 'day')) AS picked,
    below(18, u(i, 'driver') ** 1.15) AS d,
    below(10, u(i, 'from') ** 1.5) AS o,
    (o + 1 + below(9, u(i, 'to') ** 1.2)) % 10 AS t,
    ['Dallas', 'Chicago', 'Atlanta', 'Memphis', 'Houston', 'Columbus', 'Denver', 'Savannah', 'Phoenix', 'Laredo'] AS cities,
    ['TX', 'IL', 'GA', 'TN', 'TX', 'OH', 'CO', 'GA', 'AZ', 'TX'] AS states,
    [32.8, 41.9, 33.7, 35.1, 29.8, 40.0, 39.7, 32.1, 33.4, 27.5] AS lat,
    [96.8, 87.6, 84.4, 90.0, 95.4, 83.0, 105.0, 81.1, 112.1, 99.5] AS lon,
    round(1.15 * sqrt((69 * (lat[o + 1] - lat[t + 1])) ** 2 + (56 * (lon[o + 1] - lon[t + 1])) ** 2))::INT + below(30, u(i, 'miles')) AS miles,
    below(220, u(i, 'empty') ** 1.8) AS unloaded,
    pick(['Dry Van', 'Refrigerated', 'Flatbed', 'Tanker'], u(i, 'trailer') ** 1.6) AS trailer,
    u(i, 'late') < 0.07 + 0.012 * d AS late
FROM range(2400) x(i);

COPY (
    SELECT 'L' || (52000 + row_number() OVER (ORDER BY picked, i)) AS "Load #",
        picked AS "Pickup Date",
        picked + (1 + miles // 550 + late::INT * (1 + below(2, u(i, 'delay'))))::INT AS "Delivery Date",
        pick(['Prairie Foods', 'Ironline Supply', 'Redbud Paper', 'Gulf Coast Trading', 'Hartwell Brands', 'Summit Home', 'Cobalt Industries',
            'Maple Ridge Farms', 'Vantage Retail', 'Ozark Mills', 'Bluestem Co', 'Northgate Wholesale'], u(i, 'customer') ** 1.5) AS "Customer",
        'D' || (201 + d) AS "Driver ID",
        ['Ray Tolbert', 'Luis Ocampo', 'Dana Whitt', 'Curtis Bell', 'Harjit Gill', 'Wanda Pruitt', 'Earl Mackey', 'Tomas Reyna', 'Joy Stroud',
            'Abdi Warsame', 'Glen Purdy', 'Rosa Ibarra', 'Vince Kolar', 'Otis Lyle', 'Pam Dreher', 'Ivan Melnyk', 'Cody Rusk', 'Nate Hobbs'][d + 1] AS "Driver Name",
        CASE WHEN d % 4 = 1 THEN 'Owner Operator' ELSE 'Company' END AS "Driver Type",
        'T-' || (310 + CASE WHEN d % 4 <> 1 AND u(i, 'swap') < 0.1 THEN 18 + below(1 + d % 6, u(i, 'spare')) ELSE d END) AS "Truck #",
        pick(['Marcy', 'Deshawn', 'Priya', 'Walt'], u(i, 'dispatcher') ** 1.2) AS "Dispatcher",
        trailer AS "Trailer Type",
        cities[o + 1] AS "Origin City", states[o + 1] AS "Origin State",
        cities[t + 1] AS "Destination City", states[t + 1] AS "Destination State",
        CASE WHEN u(i, 'weighed') > 0.04 THEN 8000 + 10 * below(3800, u(i, 'weight') ** 0.7) END AS "Weight (lbs)",
        miles AS "Loaded Miles",
        unloaded AS "Empty Miles",
        round(180 + miles * (CASE trailer WHEN 'Dry Van' THEN 1.7 WHEN 'Refrigerated' THEN 2.1 WHEN 'Flatbed' THEN 2.3 ELSE 2.6 END + 0.7 * u(i, 'rate')), 2) AS "Revenue",
        round((miles + unloaded) * (0.5 + 0.16 * u(i, 'fuel')), 2) AS "Fuel Cost",
        round((miles + unloaded) * (CASE WHEN d % 4 = 1 THEN 0.95 ELSE 0.55 END + 0.12 * u(d, 'pay')), 2) AS "Driver Pay",
        greatest(0, below(600, u(i, 'detention')) - 370) AS "Detention Minutes",
        CASE WHEN late THEN 'No' ELSE 'Yes' END AS "On Time",
        CASE WHEN u(i, 'hazmat') < CASE trailer WHEN 'Tanker' THEN 0.55 ELSE 0.04 END THEN 'Yes' ELSE 'No' END AS "Hazmat"
    FROM draws ORDER BY picked, i
) TO 'load_board.csv';
