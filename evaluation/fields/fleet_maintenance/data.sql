CREATE TABLE units AS
SELECT v, 'U' || (1100 + v) AS unit,
    pick(['Cargo Van', 'Pickup', 'Box Truck', 'Sedan', 'Tractor'], u(v, 'class') ** 1.2) AS class,
    2014 + below(9, u(v, 'year')) AS model_year
FROM range(110) t(v);

COPY (
    SELECT unit AS UNIT_NO,
        CASE class WHEN 'Tractor' THEN pick(['Volvo', 'Freightliner'], u(v, 'make'))
            WHEN 'Box Truck' THEN pick(['Isuzu', 'Freightliner', 'Ford'], u(v, 'make'))
            ELSE pick(['Ford', 'Chevrolet', 'Toyota'], u(v, 'make')) END AS MAKE,
        model_year AS MDL_YR,
        class AS VEH_CLASS,
        if(class IN ('Tractor', 'Box Truck'), 'Diesel', pick(['Gasoline', 'Gasoline', 'Hybrid', 'Electric'], u(v, 'fuel'))) AS FUEL_TYP,
        pick(['Northgate', 'Riverside', 'Airport', 'Eastfield'], u(v, 'depot')) AS DEPOT,
        make_date(model_year, 1, 10) + below(300, u(v, 'service')) AS IN_SVC_DT,
        50 * below(200, u(v, 'price')) + CASE class WHEN 'Tractor' THEN 128000 WHEN 'Box Truck' THEN 68000 WHEN 'Sedan' THEN 23000 ELSE 36000 END AS ACQ_COST,
        if(u(v, 'lease') < 0.3, 'Y', 'N') AS LEASED_FLG
    FROM units ORDER BY v
) TO 'vehicles.csv';

CREATE TABLE jobs AS
SELECT i, units.*,
    DATE '2023-01-01' + below(731, u(i, 'opened')) AS opened,
    pick(['Preventive', 'Preventive', 'Repair', 'Repair', 'Inspection', 'Breakdown', 'Accident'], u(i, 'type') ** 1.15) AS job_type,
    CASE WHEN u(i, 'state') < 0.02 + if(opened > DATE '2024-10-15', 0.4, 0) THEN pick(['Open', 'Waiting Parts'], u(i, 'why')) ELSE 'Closed' END AS status,
    if(job_type IN ('Breakdown', 'Accident'), 3.0, if(job_type = 'Repair', 1.8, 0.7))::DOUBLE AS size,
    round(0.5 + 5 * size * u(i, 'hours') ** 1.5, 1) AS hours,
    u(i, 'outside') < 0.3 AS outside
FROM range(2200) t(i) JOIN units ON v = below(110, u(i, 'unit') ** 1.25);

COPY (
    SELECT 'WO-' || (50000 + row_number() OVER (ORDER BY opened, i)) AS WO_NO,
        unit AS UNIT_NO,
        opened AS OPEN_DT,
        CASE WHEN status = 'Closed' THEN opened + below(2 + 5 * size, u(i, 'closed') ** 1.5) END AS CLOSE_DT,
        job_type AS WO_TYPE,
        status AS WO_STAT,
        pick(['Engine', 'Brakes', 'Tires', 'Electrical', 'Suspension', 'HVAC', 'Transmission', 'Body'], u(i, 'system') ** 1.3) AS SYS_DESC,
        pick(['Routine', 'Urgent', 'Emergency'], u(i, 'priority') ** (4 / size)) AS PRTY,
        CASE WHEN NOT outside THEN pick(['Alvarez', 'Brandt', 'Choi', 'Dubois', 'Ekwueme', 'Foley', 'Grasso', 'Hale'], u(i, 'tech') ** 1.2) END AS TECH_NM,
        CASE WHEN outside THEN pick(['Ridgeway Truck Center', 'Apex Auto', 'Metro Fleet Care', 'Dunmore Garage', 'QuickLane Mobile'], u(i, 'vendor') ** 1.3) END AS VNDR_NM,
        (opened - make_date(model_year, 1, 1)) * (30 + below(45, u(v, 'usage'))) AS ODOM_MI,
        hours AS LBR_HRS,
        round(hours * if(outside, 118 + 30 * u(i, 'rate'), 72 + 14 * u(i, 'rate')), 2) AS LBR_COST,
        round(12 + 900 * size * u(i, 'parts') ** 2.5, 2) AS PARTS_COST,
        round(hours + 30 * size * u(i, 'down') ** 2, 1) AS DOWN_HRS,
        if(u(i, 'warranty') < 0.04 + 0.025 * (model_year - 2014), 'Y', 'N') AS WARR_FLG,
        (u(i, 'rework') < 0.08)::INT AS REWORK_IND
    FROM jobs ORDER BY opened, i
) TO 'work_orders.csv';
