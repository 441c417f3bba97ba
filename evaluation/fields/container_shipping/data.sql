CREATE TABLE vessels AS
FROM (VALUES (1, 'Northern Petrel', 'Norvik Line', 'Denmark', 2016), (2, 'Coral Meridian', 'Pacifica', 'Singapore', 2019),
    (3, 'Atlas Dawn', 'Helios Marine', 'Malta', 2008), (4, 'Jade Horizon', 'Pacifica', 'Panama', 2012), (5, 'Baltic Heron', 'Norvik Line', 'Denmark', 2021),
    (6, 'Silver Monsoon', 'TransOrient', 'Liberia', 2006), (7, 'Aegean Star', 'Helios Marine', 'Malta', 2014), (8, 'Lotus Bridge', 'TransOrient', 'Panama', 2018),
    (9, 'Polar Tern', 'Norvik Line', 'Liberia', 2009), (10, 'Amber Strait', 'Pacifica', 'Singapore', 2022), (11, 'Ionian Spirit', 'Helios Marine', 'Liberia', 2011),
    (12, 'Crimson Tide', 'TransOrient', 'Panama', 2015)) t(VesselId, VesselName, Carrier, FlagState, YearBuilt);

CREATE TABLE routes AS
FROM (VALUES (1, 'Shanghai', 'Los Angeles', 'Transpacific', 5700), (2, 'Shanghai', 'Rotterdam', 'Asia-Europe', 10500), (3, 'Ningbo', 'Hamburg', 'Asia-Europe', 10700),
    (4, 'Busan', 'Los Angeles', 'Transpacific', 5200), (5, 'Antwerp', 'New York', 'Transatlantic', 3400), (6, 'Ningbo', 'Vancouver', 'Transpacific', 5100),
    (7, 'Port Klang', 'Rotterdam', 'Asia-Europe', 8100), (8, 'Valencia', 'New York', 'Transatlantic', 3600), (9, 'Busan', 'Jakarta', 'Intra-Asia', 2800),
    (10, 'Shanghai', 'Jakarta', 'Intra-Asia', 2500)) t(RouteId, LoadPort, DischargePort, TradeLane, DistanceNm);

CREATE TABLE shippers AS
SELECT 200 + i AS ShipperId,
    ['Arden', 'Brightway', 'Corvus', 'Delmar', 'Eastgate', 'Fenwick', 'Granite', 'Halcyon'][i % 8 + 1] || ' ' || ['Trading', 'Industries', 'Exports'][i // 8 + 1] AS ShipperName,
    CASE WHEN i % 3 = 1 THEN 'Spot' ELSE 'Contract' END AS RateAgreement,
    ['Ingrid Moen', 'Wei Tan', 'Paulo Reis', 'Hana Suzuki', 'Omar Said'][i % 5 + 1] AS AccountManager
FROM range(24) t(i);

CREATE TABLE draws AS
SELECT i, 1 + below(10, u(i, 'route') ** 1.3) AS RouteId, 1 + below(12, u(i, 'vessel') ** 1.15) AS vessel,
    DATE '2023-01-01' + below(731, u(i, 'day')) AS sailed,
    pick(['40ft Dry', '20ft Dry', '40ft High Cube', '40ft Refrigerated', '20ft Tank'], u(i, 'type') ** 1.5) AS kind
FROM range(2600) t(i);

COPY (FROM vessels) TO 'Vessels.csv';
COPY (FROM routes) TO 'Routes.csv';
COPY (FROM shippers) TO 'Shippers.csv';
COPY (
    SELECT 'CXLU' || (4100000 + 37 * i) AS ContainerNo, 200 + below(24, u(i, 'shipper') ** 1.5) AS ShipperId, vessel AS VesselId, RouteId,
        kind AS EquipmentType, CASE WHEN kind LIKE '40%' THEN 2 ELSE 1 END AS TEU,
        CASE kind WHEN '20ft Tank' THEN 'Chemicals' WHEN '40ft Refrigerated' THEN pick(['Seafood', 'Fruit'], u(i, 'goods'))
            ELSE pick(['Electronics', 'Furniture', 'Apparel', 'Auto Parts', 'Machinery', 'Toys'], u(i, 'goods') ** 1.3) END AS Commodity,
        4000 + below(23000, u(i, 'weight')) AS GrossWeightKg,
        sailed AS DepartureDate, sailed + (3 + DistanceNm // 360) AS ScheduledArrival,
        ScheduledArrival + greatest(-1, below(15 + vessel % 4, u(i, 'delay') ** 2.5) - 2) AS ActualArrival,
        round((500 + DistanceNm * 0.13) * (0.5 + 0.5 * TEU) * (0.75 + 0.6 * u(i, 'freight')) * CASE WHEN year(sailed) = 2024 THEN 1.3 ELSE 1 END)::INT AS FreightUsd,
        round(DistanceNm * 0.04 * TEU * (0.8 + 0.4 * u(i, 'fuel')))::INT AS FuelSurchargeUsd,
        CASE WHEN u(i, 'demurrage') < 0.17 THEN 85 * (1 + below(14, u(i, 'idle') ** 2)) ELSE 0 END AS DemurrageUsd,
        (u(i, 'hazard') < CASE WHEN kind = '20ft Tank' THEN 0.6 ELSE 0.04 END)::INT AS IsHazardous,
        (u(i, 'rolled') < 0.07 + 0.01 * (vessel % 5))::INT AS IsRolled,
        CASE WHEN u(i, 'hold') < 0.09 THEN pick(['Documentation', 'Customs Exam', 'Unpaid Duty'], u(i, 'why') ** 1.4) END AS HoldReason
    FROM draws JOIN routes USING (RouteId) ORDER BY sailed, i
) TO 'Containers.csv';
