CREATE TABLE draws AS
SELECT i, TIMESTAMP '2024-01-01 07:00:00' + to_days(below(540, u(i, 'day'))) + to_minutes(below(660, u(i, 'minute'))) AS created,
    below(14, u(i, 'tech') ** 1.2) AS tech, below(40, u(i, 'account') ** 1.5) AS account,
    pick(['Repair', 'Preventive Maintenance', 'Inspection', 'Installation'], u(i, 'type') ** 1.5) AS kind,
    below(4, u(i, 'priority') ** 0.7) AS priority,
    CASE WHEN u(i, 'status') < 0.85 THEN 'Completed' WHEN u(i, 'status') < 0.91 THEN 'Canceled' WHEN u(i, 'status') < 0.95 THEN 'Awaiting Parts' ELSE 'Scheduled' END AS status,
    status IN ('Completed', 'Awaiting Parts') AS visited, [4, 24, 72, 120][priority + 1] AS allowed,
    created + to_hours(1 + below(allowed * 1.25, u(i, 'arrive') ** 1.2)) AS arrived,
    25 + below(CASE WHEN kind = 'Installation' THEN 420 ELSE 170 + 6 * tech END, u(i, 'work') ** 1.4) AS minutes,
    u(i, 'warranty') < 0.18 AS warranty
FROM range(2700) t(i);

COPY (
    SELECT '0WO5g' || upper(substr(md5(i::VARCHAR), 1, 10)) AS Id, 'WO-' || (20000 + row_number() OVER (ORDER BY created, i)) AS Work_Order_Number__c,
        ['Ashgrove', 'Belmont', 'Cedar Park', 'Dockside', 'Eastfield', 'Fairlawn', 'Glenrock', 'Highmoor'][account % 8 + 1] || ' ' || ['Foods', 'Medical', 'Hotels', 'Academy', 'Logistics'][account // 8 + 1] AS Account_Name__c,
        ['Gold', 'Silver', 'Bronze', 'No Contract'][below(4, u(account, 'plan')) + 1] AS Service_Plan__c,
        ['North Metro', 'South Metro', 'Coastal', 'Valley'][tech % 4 + 1] AS Service_Territory__c,
        ['Aaron Pike', 'Bea Lindqvist', 'Carlos Mena', 'Dina Farouk', 'Eli Tran', 'Fergus Bell', 'Greta Holm', 'Hassan Noor', 'Ivy Marsh', 'Joel Tabor', 'Kofi Mensah', 'Lucia Ferro', 'Mick Doran', 'Nell Sato'][tech + 1] AS Technician__c,
        'VAN-' || (31 + tech) AS Vehicle_Tag__c, kind AS Work_Type__c,
        pick(['Rooftop Unit', 'Boiler', 'Chiller', 'Walk-In Freezer', 'Heat Pump', 'Generator'], u(i, 'asset') ** 1.3) AS Asset_Type__c,
        pick(['Norvane', 'Thermex', 'Kaldor', 'Brisa', 'Hultman'], u(i, 'make') ** 1.3) AS Asset_Manufacturer__c,
        ['Critical', 'High', 'Medium', 'Low'][priority + 1] AS Priority__c, status AS Status__c,
        created AS CreatedDate, created + to_hours(allowed) AS Arrive_By__c,
        CASE WHEN visited THEN arrived END AS Arrived_At__c,
        CASE WHEN status = 'Completed' THEN arrived + to_minutes(minutes) END AS Completed_At__c,
        CASE WHEN visited THEN 8 + below(50 + 12 * (tech % 4), u(i, 'travel')) END AS Travel_Mins__c,
        CASE WHEN visited THEN minutes END AS On_Site_Mins__c,
        CASE WHEN visited THEN round(Travel_Mins__c * (0.35 + 0.3 * u(i, 'miles')), 1) END AS Distance_Miles__c,
        CASE WHEN status = 'Completed' THEN round(minutes * 0.95, 2) END AS Labor_Cost__c,
        CASE WHEN status = 'Completed' THEN round(greatest(0, 1100 * u(i, 'parts') ** 3 - 25), 2) END AS Parts_Cost__c,
        CASE WHEN status = 'Completed' THEN CASE WHEN warranty THEN 0 ELSE round(85 + (Labor_Cost__c + Parts_Cost__c) * (1.3 + 0.6 * u(i, 'markup')), 2) END END AS Invoiced_Amount__c,
        CASE WHEN status = 'Completed' THEN (u(i, 'fix') < 0.68 + 0.25 * u(tech, 'skill'))::INT END AS First_Visit_Fix__c,
        CASE WHEN warranty THEN 'Y' ELSE 'N' END AS Under_Warranty__c,
        CASE WHEN status = 'Completed' AND u(i, 'rated') < 0.5 THEN 1 + below(5, u(i, 'stars') ** 0.45) END AS Customer_Rating__c,
        0 AS IsDeleted, arrived + to_days(1 + below(6, u(i, 'stamp'))) AS SystemModstamp
    FROM draws ORDER BY created, i
) TO 'work_orders.csv';
