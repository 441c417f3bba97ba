CREATE TABLE draws AS
SELECT i,
    DATE '2024-01-01' + 7 * below(52, u(i, 'week')) + below(5, u(i, 'day') ** 1.15) AS worked,
    below(21, u(i, 'route')) AS route,
    pick(['Residual', 'Dry Recycling', 'Food', 'Garden', 'Glass'], u(i, 'stream') ** 1.5) AS stream,
    below(12, u(i, 'truck') ** 1.1) AS truck,
    450 + 18 * route + below(400, u(i, 'bins')) AS due,
    below(8 + route, u(i, 'missed') ** 3) AS missed,
    round(24 + 40 * u(route, 'length') + 12 * u(i, 'km'), 1) AS km,
    worked + INTERVAL 6 HOUR + to_minutes(below(150, u(i, 'start'))) AS started
FROM range(2400) t(i);

COPY (
    SELECT 90000 + row_number() OVER (ORDER BY started, i) AS RUN_ID,
        started AS START_TIME,
        started + to_minutes(250 + 4 * route + below(200, u(i, 'length'))) AS FINISH_TIME,
        'R' || (101 + route) AS ROUTE_CODE,
        ['Abbeyfield', 'Brookside', 'Castle Hill', 'Docklands', 'Elm Park', 'Foxley', 'Old Town'][route % 7 + 1] AS DISTRICT,
        stream AS WASTE_STREAM,
        'RCV-' || (11 + truck) AS VEHICLE_NO,
        pick(['Al Pruitt', 'Bea Novak', 'Col Hendry', 'Dina Rahman', 'Ed Sykes', 'Femi Ojo', 'Gus Tranter', 'Hana Wojcik', 'Ian Birch', 'Jo Maddox'], u(i, 'driver') ** 1.2) AS DRIVER_NAME,
        ['Council Fleet', 'Greenhaul', 'Urbanclear'][route % 3 + 1] AS OPERATOR,
        2 + below(3, u(i, 'crew')) AS CREW_SIZE,
        due - missed AS BINS_EMPTIED,
        missed AS BINS_MISSED,
        round((due - missed) * CASE stream WHEN 'Residual' THEN 13 WHEN 'Garden' THEN 11 WHEN 'Food' THEN 3 ELSE 7 END * (0.8 + 0.4 * u(i, 'weight')))::INT AS NET_WEIGHT_KG,
        CASE stream WHEN 'Residual' THEN pick(['Marsh Lane Landfill', 'Northpoint Incinerator'], u(i, 'site') ** 0.7)
            WHEN 'Food' THEN 'Hollow Farm Composting' WHEN 'Garden' THEN 'Hollow Farm Composting' ELSE 'Quayside Sorting Plant' END AS DISPOSAL_SITE,
        round(NET_WEIGHT_KG / 1000 * CASE stream WHEN 'Residual' THEN 118 WHEN 'Dry Recycling' THEN 62 ELSE 35 END, 2) AS GATE_FEE,
        CASE WHEN stream <> 'Residual' AND u(i, 'dirty') < 0.14 THEN 'Y' ELSE 'N' END AS CONTAMINATED,
        km AS DISTANCE_KM,
        round(km * (0.55 + 0.02 * truck + 0.2 * u(i, 'fuel')), 1) AS FUEL_LITRES,
        CASE WHEN u(i, 'delay') < 0.18 THEN pick(['Blocked Access', 'Roadworks', 'Breakdown', 'Weather', 'Staff Shortage'], u(i, 'why') ** 1.4) END AS DELAY_REASON
    FROM draws ORDER BY started, i
) TO 'collection_runs.csv';
